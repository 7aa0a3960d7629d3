-- One row per tandem repeat of a representative.
SELECT sequence_id, seq_start, seq_end, unit_length
FROM repeats
WHERE sequence_id IN (SELECT representative_id FROM representatives)
ORDER BY ALL;
