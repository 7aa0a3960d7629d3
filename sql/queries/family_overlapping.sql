-- The family with most domains on this reference family, for one that is no family's best match.
SELECT d.family
FROM reference_domains AS r
JOIN domain_records AS d ON d.sequence_id = r.sequence_id AND d.seq_start <= r.seq_end AND r.seq_start <= d.seq_end
WHERE lower($key) IN (lower(r.reference_family), lower(r.reference_name))
GROUP BY d.family
ORDER BY count(*) DESC, d.family
LIMIT 1;
