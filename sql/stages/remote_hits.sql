-- One row per hit of this round that is significant but weak.
SELECT sequence_id, seq_start, seq_end, 1 AS remote
FROM hits
WHERE round = $round AND strength BETWEEN $min_strength AND $max_strength;
