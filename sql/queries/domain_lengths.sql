-- One row per bin of domain length that has a domain. Two bins double the length.
WITH binned AS (SELECT floor(2 * log2(seq_end - seq_start + 1)) AS bin FROM domain_records JOIN protein_records USING (sequence_id))
SELECT ceil(2 ** (bin / 2))::INTEGER AS low, ceil(2 ** ((bin + 1) / 2))::INTEGER - 1 AS high, count(*) AS n
FROM binned
GROUP BY bin
ORDER BY bin;
