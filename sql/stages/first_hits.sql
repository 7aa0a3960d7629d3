-- One row per significant hit of the first round's models, which no selector has shaped, with three weights.
WITH sizes AS (
    SELECT model_id, count(*) AS n_hits FROM hits WHERE round = 1 AND strength > $min_strength GROUP BY model_id
),
lengths AS (SELECT model_id, length FROM models WHERE round = 1)
SELECT
    sequence_id, seq_start, seq_end,
    1 AS model, least(n_hits, 1000) AS large, last_column - first_column >= 0.85 * length AS whole
FROM hits
JOIN sizes USING (model_id)
JOIN lengths USING (model_id)
WHERE round = 1 AND strength > $min_strength;
