-- One row per edge of this round's graph and direction.
SELECT group_id, other_id, weight FROM group_links WHERE round = $round
UNION ALL
SELECT other_id, group_id, weight FROM group_links WHERE round = $round
ORDER BY group_id, other_id;
