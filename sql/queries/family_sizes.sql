-- One row per bin of family size that has a family. Each bin is twice as wide as the last.
SELECT (2 ** floor(log2(n_domains)))::INTEGER AS low, 2 * low - 1 AS high, count(*) AS n
FROM families
GROUP BY low
ORDER BY low;
