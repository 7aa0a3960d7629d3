-- One row per candidate of `members` with a member that has a pairwise alignment too strong for chance.
SELECT DISTINCT candidate
FROM members AS m
JOIN segments AS s ON s.sequence_id = m.sequence_id AND s.seq_start <= m.seq_end - 10 AND s.seq_end >= m.seq_start + 10
WHERE s.round = 0 AND s.strength >= $beyond_chance
ORDER BY candidate;
