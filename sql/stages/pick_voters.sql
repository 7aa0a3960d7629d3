-- One row per model that agrees with a pick.
SELECT pick_id, voter, n_seeds, first_column - 1 AS first_column, last_column, profile
FROM picks
JOIN models USING (round, model_id)
WHERE voter > 0
ORDER BY pick_id, voter;
