-- One row per short pick, with its columns of the model that it was cut from and some either side. A column has 32 bytes.
SELECT
    pick_id AS model_id, n_seeds,
    least(length, last_column + $reach) - greatest(0, first_column - 1 - $reach) AS length,
    profile[32 * greatest(0, first_column - 1 - $reach) + 1 : 32 * (last_column + $reach)] AS profile
FROM models
JOIN picks USING (round, model_id)
WHERE NOT is_alternative AND last_column - first_column < $short
ORDER BY pick_id;
