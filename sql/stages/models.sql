-- One row per model of this round, in the order written: by id.
SELECT model_id, n_seeds, profile FROM models WHERE round = $round;
