-- One row per distinct sequence, so that ids stay row numbers. Only representatives keep their residues.
WITH counts AS (SELECT representative_id AS sequence_id, count(*) AS copies FROM representatives GROUP BY ALL)
SELECT CASE WHEN copies IS NULL THEN '' ELSE residues END AS residues, coalesce(copies, 0)::INTEGER AS copies, release
FROM sequences
LEFT JOIN counts USING (sequence_id)
ORDER BY sequence_id;
