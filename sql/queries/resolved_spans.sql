-- One row per domain of an architecture, by protein. Older files rate only the families.
SELECT d.protein, d.seq_start, d.seq_end, d.family, NULL::VARCHAR AS clan, coalesce(d.confidence, f.confidence) AS confidence
FROM resolved_domains AS d
JOIN family_records AS f USING (family)
ORDER BY d.protein, d.seq_start;
