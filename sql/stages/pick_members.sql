-- One row per member of the picks of one level.
SELECT pick_id AS model_id, sequence_id, seq_start - 1 AS start, seq_end AS stop
FROM pick_members
WHERE pick_id IN (SELECT pick_id FROM picks WHERE is_alternative = $is_alternative)
ORDER BY ALL;
