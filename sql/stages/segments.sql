-- One row per segment that a round found.
SELECT sequence_id, seq_start, seq_end, origin_id, strength
FROM segments
WHERE round = $of_round
ORDER BY sequence_id, strength DESC, seq_start, seq_end, origin_id;
