-- One row per hit of this round's models, within a range of ids, in the order written: by model and position.
SELECT model_id, sequence_id, seq_start, seq_end, first_column, last_column, bit_score, strength, path
FROM hits
WHERE round = $round AND model_id BETWEEN $first_id AND $last_id;
