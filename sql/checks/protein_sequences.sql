-- Every protein has a sequence, and every sequence has a protein or is an outside homologue.
SELECT sequence_id, p.protein
FROM protein_records AS p
FULL JOIN sequences AS s USING (sequence_id)
WHERE (p.protein IS NULL AND sequence_id NOT IN (SELECT sequence_id FROM homologue_records)) OR s.length IS NULL;
