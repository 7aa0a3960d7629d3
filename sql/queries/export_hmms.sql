-- One row per sequence of each chosen family, with its domains there as the kernels count.
WITH copies AS (
    SELECT sequence_id, count(*) AS n_proteins FROM protein_records GROUP BY sequence_id
),
members AS (
    SELECT
        family, sequence_id,
        list({start: seq_start - 1, stop: seq_end, bits: coalesce(bit_score, 0), cigar: cigar} ORDER BY seq_start, seq_end) AS domains
    FROM domain_records
    WHERE $families::VARCHAR[] IS NULL OR family IN (SELECT unnest($families::VARCHAR[]))
    GROUP BY family, sequence_id
)
SELECT family, residues, coalesce(n_proteins, 1) AS n_proteins, domains
FROM members
JOIN sequences USING (sequence_id)
LEFT JOIN copies USING (sequence_id) -- An outside homologue has no protein.
ORDER BY family, sequence_id;
