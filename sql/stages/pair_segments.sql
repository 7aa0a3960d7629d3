-- One row per segment of the pairwise comparison.
SELECT sequence_id, seq_start, seq_end FROM segments WHERE round = 0;
