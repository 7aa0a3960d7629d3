-- One row per pick, with the model that it was cut from.
SELECT pick_id AS model_id, n_seeds, length, profile
FROM models
JOIN picks USING (round, model_id)
WHERE NOT is_alternative
ORDER BY pick_id;
