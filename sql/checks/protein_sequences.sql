-- Every protein has a sequence, and every sequence has a protein.
SELECT sequence_id, p.protein
FROM protein_records AS p
FULL JOIN sequences AS s USING (sequence_id)
WHERE p.protein IS NULL OR s.length IS NULL;
