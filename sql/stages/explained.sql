-- One row per stretch of a representative that an existing or a known family holds. A plain build has none.
SELECT sequence_id, seq_start, seq_end
FROM (
    SELECT sequence_id, seq_start, seq_end FROM domain_records
    UNION ALL
    SELECT sequence_id, seq_start, seq_end FROM known_records
)
WHERE sequence_id IN (SELECT representative_id FROM representatives)
ORDER BY ALL;
