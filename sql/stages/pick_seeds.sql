-- One row per member of a pick. It is vouched for when most of it lies in a pairwise alignment with another member
-- that is too strong for chance.
WITH members AS (
    SELECT * FROM pick_members WHERE pick_id IN (SELECT pick_id FROM picks WHERE NOT is_alternative)
),
vouched AS (
    SELECT m.*
    FROM members AS m
    JOIN segments AS s USING (sequence_id)
    WHERE s.round = 0 AND s.strength >= $beyond_chance
        AND least(s.seq_end, m.seq_end) - greatest(s.seq_start, m.seq_start) >= 0.75 * (m.seq_end - m.seq_start)
    QUALIFY count(DISTINCT sequence_id) OVER (PARTITION BY pick_id, origin_id) > 1
)
SELECT pick_id AS model_id, sequence_id, seq_start, seq_end, v.pick_id IS NOT NULL AS is_vouched
FROM members
LEFT JOIN (SELECT DISTINCT * FROM vouched) AS v USING (pick_id, sequence_id, seq_start, seq_end)
ORDER BY ALL;
