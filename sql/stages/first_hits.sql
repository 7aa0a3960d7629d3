-- One row per significant hit of the first round's models, which no selector has shaped.
SELECT sequence_id, seq_start, seq_end FROM hits WHERE round = 1 AND strength > $min_strength;
