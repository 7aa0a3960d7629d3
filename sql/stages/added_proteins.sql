-- One row per protein that came with this release. Its sequence may be an older one.
SELECT source, protein, sequence_id, residues, s.release = $release AS is_new
FROM protein_records AS p
JOIN sequences AS s USING (sequence_id)
WHERE p.release = $release
ORDER BY sequence_id, source, protein;
