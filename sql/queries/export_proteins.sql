-- One row per chosen protein, with its resolved domains and regions. Choosing families chooses the proteins that have one.
WITH chains AS (
    SELECT sequence_id, list({seq_start: resolved_start, seq_end: resolved_end, family: family, confidence: confidence, origin: origin} ORDER BY resolved_start) AS spans
    FROM domain_records
    WHERE resolved_start IS NOT NULL AND family NOT IN (SELECT unnest($hidden::VARCHAR[]))
    GROUP BY sequence_id
),
other_stretches AS (
    SELECT sequence_id, list({seq_start: seq_start, seq_end: seq_end, kind: kind} ORDER BY seq_start) AS spans
    FROM region_records
    GROUP BY sequence_id
)
SELECT
    p.protein, p.source, p.description, p.length, CASE WHEN $with_residues THEN p.sequence END AS sequence,
    coalesce(c.spans, []) AS resolved, coalesce(o.spans, []) AS regions,
    coalesce(partial_start, false) AS partial_start, coalesce(partial_end, false) AS partial_end
FROM proteins AS p
LEFT JOIN fragment_records USING (sequence_id)
LEFT JOIN chains AS c USING (sequence_id)
LEFT JOIN other_stretches AS o USING (sequence_id)
WHERE ($proteins::VARCHAR[] IS NULL OR p.protein IN (SELECT unnest($proteins::VARCHAR[])))
    AND ($families::VARCHAR[] IS NULL OR p.sequence_id IN (
        SELECT sequence_id FROM domain_records WHERE family IN (SELECT unnest($families::VARCHAR[]))
        UNION ALL
        SELECT sequence_id FROM alternative_records WHERE family IN (SELECT unnest($families::VARCHAR[]))
    ))
ORDER BY p.protein;
