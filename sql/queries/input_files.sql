-- One row per file that was read.
SELECT * FROM input_files ORDER BY release, kind DESC, path;
