-- The proteins that a name may mean, at the best of three levels: the name as shown, the header's first word,
-- or one of that word's fields, as P12345 is in sp|P12345|NAME.
WITH candidates AS MATERIALIZED (
    SELECT
        p.source,
        p.protein AS header_name,
        p.sequence_id,
        CASE WHEN coalesce(q.qualified, p.protein) = $name THEN 1 WHEN p.protein = $name THEN 2 ELSE 3 END AS level
    FROM protein_records AS p
    LEFT JOIN qualified_names AS q USING (source, protein)
    WHERE q.qualified = $name OR (contains(p.protein, $name) AND contains('|' || p.protein || '|', '|' || $name || '|'))
    QUALIFY level = min(level) OVER ()
)
SELECT proteins.*, coalesce(partial_start, false) AS partial_start, coalesce(partial_end, false) AS partial_end
FROM proteins
JOIN candidates USING (source, header_name, sequence_id)
LEFT JOIN fragment_records USING (sequence_id)
ORDER BY protein
LIMIT 6;
