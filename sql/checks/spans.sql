-- Every domain, repeat and region lies inside its sequence.
WITH spans AS (
    SELECT 'domain_records' AS in_table, sequence_id, seq_start, seq_end FROM domain_records
    UNION ALL
    SELECT 'alternative_records', sequence_id, seq_start, seq_end FROM alternative_records
    UNION ALL
    SELECT 'reference_domains', sequence_id, seq_start, seq_end FROM reference_domains
    UNION ALL
    SELECT 'repeats', sequence_id, seq_start, seq_end FROM repeats
    UNION ALL
    SELECT 'region_records', sequence_id, seq_start, seq_end FROM region_records
)
SELECT in_table, sequence_id, seq_start, seq_end, length
FROM spans
LEFT JOIN sequences USING (sequence_id)
WHERE length IS NULL OR seq_start < 1 OR seq_start > seq_end OR seq_end > length;
