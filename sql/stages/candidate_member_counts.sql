-- One row per round that has candidates.
SELECT round, count(*) AS n_members FROM candidate_members GROUP BY round ORDER BY round;
