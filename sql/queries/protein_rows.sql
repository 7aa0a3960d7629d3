-- One row per protein, without the residues, which would make the sorting slow.
SELECT coalesce(q.qualified, p.protein) AS protein, p.source, p.sequence_id
FROM protein_records AS p
LEFT JOIN qualified_names AS q USING (source, protein)
ORDER BY p.source, p.protein;
