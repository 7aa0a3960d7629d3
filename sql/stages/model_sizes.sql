-- One row per model of this round, with the residues of its hits so far.
WITH aligned AS (SELECT model_id, sum(seq_end - seq_start + 1) AS n_aligned FROM hits WHERE round = $round GROUP BY ALL)
SELECT model_id, length, n_seeds, coalesce(n_aligned, 0)::BIGINT AS n_aligned
FROM models
LEFT JOIN aligned USING (model_id)
WHERE round = $round
ORDER BY model_id;
