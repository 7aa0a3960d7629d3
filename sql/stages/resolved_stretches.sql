-- One row per resolved domain.
SELECT sequence_id, resolved_start AS seq_start, resolved_end AS seq_end
FROM domain_records
WHERE resolved_start IS NOT NULL
ORDER BY ALL;
