-- One row per distinct sequence, so that ids stay row numbers. Only representatives keep their residues.
-- A fragment may be of a gene that is counted already.
WITH counts AS (
    SELECT
        representative_id AS sequence_id,
        count(DISTINCT gene_id) FILTER (r.sequence_id = representative_id OR f.sequence_id IS NULL) AS copies
    FROM representatives AS r
    JOIN sequence_genes AS g ON g.sequence_id = r.sequence_id
    LEFT JOIN fragment_records AS f ON f.sequence_id = r.sequence_id
    GROUP BY representative_id
)
SELECT CASE WHEN copies IS NULL THEN '' ELSE residues END AS residues, coalesce(copies, 0)::INTEGER AS copies, release
FROM sequences
LEFT JOIN counts USING (sequence_id)
ORDER BY sequence_id;
