-- One row per model of this round, with its hits so far.
SELECT model_id, length, coalesce(n_hits, 0) AS n_hits
FROM models
LEFT JOIN (SELECT model_id, count(*) AS n_hits FROM hits WHERE round = $round GROUP BY model_id) USING (model_id)
WHERE round = $round
ORDER BY model_id;
