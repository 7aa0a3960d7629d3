-- One row per tandem repeat region on a sequence.
SELECT seq_start, seq_end, unit_length FROM repeats WHERE sequence_id = $sequence_id ORDER BY ALL;
