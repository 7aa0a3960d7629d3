-- A region overlaps no other region and no resolved domain.
WITH drawn AS (
    SELECT sequence_id, seq_start, seq_end, kind FROM region_records
    UNION ALL
    SELECT sequence_id, resolved_start, resolved_end, NULL FROM domain_records WHERE resolved_start IS NOT NULL
)
SELECT sequence_id, seq_start, seq_end, coalesce(kind, lag(kind) OVER along) AS region
FROM drawn
WINDOW along AS (PARTITION BY sequence_id ORDER BY seq_start)
QUALIFY region IS NOT NULL AND seq_start <= lag(seq_end) OVER along;
