-- One row per chosen protein, with its resolved domains. Choosing families chooses the proteins that have one.
WITH chains AS (
    SELECT
        d.sequence_id,
        list(d.family ORDER BY d.resolved_start) AS families,
        list(
            {seq_start: d.resolved_start, seq_end: d.resolved_end, family: d.family, name: n.name, label: s.label}
            ORDER BY d.resolved_start
        ) AS resolved
    FROM domain_records AS d
    JOIN family_summaries AS s USING (family)
    LEFT JOIN family_notes AS n USING (family)
    WHERE d.resolved_start IS NOT NULL
    GROUP BY d.sequence_id
)
SELECT p.protein, p.length, coalesce(c.families, []) AS families, coalesce(c.resolved, []) AS resolved
FROM proteins AS p
LEFT JOIN chains AS c USING (sequence_id)
WHERE ($proteins::VARCHAR[] IS NULL OR p.protein IN (SELECT unnest($proteins::VARCHAR[])))
    AND ($families::VARCHAR[] IS NULL OR p.sequence_id IN (
        SELECT sequence_id FROM domain_records WHERE family IN (SELECT unnest($families::VARCHAR[]))
        UNION ALL
        SELECT sequence_id FROM alternative_records WHERE family IN (SELECT unnest($families::VARCHAR[]))
    ))
ORDER BY p.protein;
