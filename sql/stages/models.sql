-- One row per model of this round, within a range of ids, in the order written: by id.
SELECT model_id, n_seeds, profile
FROM models
WHERE round = $round AND model_id BETWEEN $first_id AND $last_id;
