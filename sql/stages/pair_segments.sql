-- One row per segment of the pairwise comparison.
SELECT sequence_id, seq_start, seq_end, 1 AS pair FROM segments WHERE round = 0;
