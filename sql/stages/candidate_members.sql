-- One row per member of a round's candidates.
SELECT member_id, sequence_id, seq_start - 1 AS start, seq_end AS stop, strength
FROM candidate_members
WHERE round = $of_round
ORDER BY member_id;
