-- One row per family that is known to resemble a model of this library.
SELECT DISTINCT family FROM relative_records WHERE sha256 = $sha256 ORDER BY family;
