-- One row per model of this round.
SELECT model_id, length FROM models WHERE round = $round ORDER BY model_id;
