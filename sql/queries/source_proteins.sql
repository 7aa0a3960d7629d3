-- One row per protein of a source.
SELECT protein FROM proteins WHERE source = $source ORDER BY protein;
