-- One row per domain on a sequence. The resolved ends are NULL for one that is not in the architecture.
SELECT d.* EXCLUDE (sequence_id, cigar), coalesce(n.name, s.label) AS label
FROM domain_records AS d
JOIN family_summaries AS s USING (family)
LEFT JOIN family_notes AS n USING (family)
WHERE d.sequence_id = $sequence_id
ORDER BY d.seq_start, d.seq_end, d.family;
