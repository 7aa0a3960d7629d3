-- One row per model that agrees with a pick, cut to the columns that do. A column has 32 bytes.
SELECT
    pick_id, voter, n_seeds, last_column - first_column + 1 AS length,
    profile[32 * (first_column - 1) + 1 : 32 * last_column] AS profile
FROM models
JOIN picks USING (round, model_id)
WHERE voter > 0;
