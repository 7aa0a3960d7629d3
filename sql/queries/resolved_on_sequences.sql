-- One row per domain of a sequence's architecture, as a search takes them. Older files rate only the families.
SELECT
    d.sequence_id, d.resolved_start - 1 AS start, d.resolved_end AS stop, family, NULL::VARCHAR AS clan,
    coalesce(d.confidence, f.confidence) AS confidence
FROM domain_records AS d
JOIN family_records AS f USING (family)
WHERE d.resolved_start IS NOT NULL AND family NOT IN (FROM rejected_families)
ORDER BY d.sequence_id, d.resolved_start;
