-- One row per ordered pair of different families that are neighbours on at least two sequences, isoforms counting once.
WITH neighbours AS (
    SELECT
        sequence_id, family,
        lead(family) OVER along AS other_family,
        lead(resolved_start) OVER along - resolved_end - 1 AS gap
    FROM domain_records
    WINDOW along AS (PARTITION BY sequence_id ORDER BY seq_start)
)
SELECT family, 'precedes' AS link, other_family, count(DISTINCT coalesce(longest_id, sequence_id)) AS n_sequences
FROM neighbours
LEFT JOIN isoform_records USING (sequence_id)
WHERE gap <= $max_gap AND other_family <> family
GROUP BY family, other_family
HAVING n_sequences >= 2
ORDER BY family, other_family;
