-- One row per family that some source lacks, with its leading model.
WITH spread AS (
    SELECT family, count(DISTINCT source) AS n_sources FROM domain_records JOIN protein_records USING (sequence_id) GROUP BY family
)
SELECT family, voter, length, profile
FROM family_models
JOIN spread USING (family)
WHERE voter = 0 AND n_sources < (SELECT count(DISTINCT source) FROM protein_records)
ORDER BY family;
