-- One row per protein, under the name that its header gave.
SELECT p.source, p.protein, p.sequence_id, s.residues, coalesce(q.qualified, p.protein) AS qualified
FROM protein_records AS p
JOIN sequences AS s USING (sequence_id)
LEFT JOIN qualified_names AS q USING (source, protein)
ORDER BY p.source, p.protein;
