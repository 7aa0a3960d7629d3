-- One row per member of an alternative pick.
SELECT pick_id, sequence_id, seq_start, seq_end
FROM pick_members
WHERE pick_id IN (SELECT pick_id FROM picks WHERE is_alternative)
ORDER BY ALL;
