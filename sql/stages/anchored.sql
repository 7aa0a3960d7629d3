-- One row per candidate of `members` with a member that has a pairwise alignment too strong for chance: one that the
-- whole comparison would give less than once in a hundred times.
SELECT DISTINCT candidate
FROM members AS m
JOIN segments AS s ON s.sequence_id = m.sequence_id AND s.seq_start <= m.stop - 10 AND s.seq_end > m.start + 10
WHERE s.round = 0 AND s.strength >= (SELECT log2(100 * count(*)) FROM representatives)
ORDER BY candidate;
