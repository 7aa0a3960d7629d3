-- One row per protein that came with this release, whose sequence may be an older one, and per outside homologue.
SELECT source, protein, sequence_id, residues, s.release = $release AS is_new
FROM sequences AS s
LEFT JOIN protein_records AS p USING (sequence_id)
WHERE coalesce(p.release, s.release) = $release
ORDER BY sequence_id, source, protein;
