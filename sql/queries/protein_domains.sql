-- One row per domain on a sequence. The resolved ends are NULL for one that is not in the architecture.
SELECT
    d.* EXCLUDE (sequence_id, cigar, rejected) REPLACE (
        CASE WHEN NOT rejected THEN d.resolved_start END AS resolved_start,
        CASE WHEN NOT rejected THEN d.resolved_end END AS resolved_end
    ),
    coalesce(n.name, s.label) AS label, rejected
FROM (SELECT *, family IN (FROM rejected_families) AS rejected FROM domain_records) AS d
JOIN family_summaries AS s USING (family)
LEFT JOIN family_notes AS n USING (family)
WHERE d.sequence_id = $sequence_id
ORDER BY d.seq_start, d.seq_end, d.family;
