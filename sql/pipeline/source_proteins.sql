-- One row per protein of a source.
SELECT p.protein, s.residues
FROM protein_records AS p
JOIN sequences AS s USING (sequence_id)
WHERE p.source = $source;
