-- One row per segment of the pairwise comparison.
SELECT sequence_id, seq_start - 1 AS start, seq_end AS stop FROM segments WHERE round = 0;
