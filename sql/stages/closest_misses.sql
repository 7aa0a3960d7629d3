-- One row per family and source that lacks it: the best of the hits in `found`.
WITH present AS (
    SELECT DISTINCT family, source FROM domain_records JOIN protein_records USING (sequence_id) SEMI JOIN found USING (family)
)
SELECT family, source, protein, seq_start, seq_end, evalue
FROM found
JOIN protein_records USING (sequence_id)
ANTI JOIN present USING (family, source)
QUALIFY row_number() OVER (PARTITION BY family, source ORDER BY evalue, sequence_id, seq_start, protein) = 1
ORDER BY family, source;
