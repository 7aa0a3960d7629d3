-- One row per significant hit of the first round's models, which no selector has shaped.
SELECT sequence_id, seq_start - 1 AS start, seq_end AS stop FROM hits WHERE round = 1 AND strength > $min_strength;
