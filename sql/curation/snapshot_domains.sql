-- One row per domain on each protein.
SELECT protein, family, seq_start, seq_end FROM domains;
