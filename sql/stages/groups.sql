-- One row per group of this round.
SELECT sequence_id, seq_start, seq_end, n_segments, depth
FROM groups
WHERE round = $round
ORDER BY group_id;
