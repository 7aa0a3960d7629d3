-- One row per stretch of a representative that an existing family holds. A build has none.
SELECT sequence_id, seq_start, seq_end
FROM domain_records
WHERE sequence_id IN (SELECT representative_id FROM representatives);
