-- One row per group of this round.
SELECT sequence_id, seq_start - 1 AS start, seq_end AS stop, n_segments, depth
FROM groups
WHERE round = $round
ORDER BY group_id;
