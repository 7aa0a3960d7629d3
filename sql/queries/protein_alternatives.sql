-- One row per alternative domain on a sequence.
SELECT a.seq_start, a.seq_end, a.family, s.label
FROM alternative_records AS a
JOIN family_summaries AS s USING (family)
WHERE a.sequence_id = $sequence_id
ORDER BY ALL;
