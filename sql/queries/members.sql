-- One page of a family's domains, best first, each with the other domains and the regions on its protein.
WITH members AS (
    SELECT sequence_id, seq_start, seq_end, bit_score, evalue, support, confidence FROM domain_records WHERE family = $family
    UNION ALL
    SELECT sequence_id, seq_start, seq_end, NULL, NULL, NULL, NULL FROM alternative_records WHERE family = $family
),
page AS MATERIALIZED (
    SELECT p.protein, p.source, p.header_name, p.description, p.length AS protein_length, m.*
    FROM members AS m
    JOIN proteins AS p USING (sequence_id)
    ORDER BY m.bit_score DESC, p.protein, m.seq_start
    LIMIT $limit OFFSET $offset
),
resolved AS (
    SELECT sequence_id, list({seq_start: resolved_start, seq_end: resolved_end, family: family, confidence: confidence} ORDER BY resolved_start) AS spans
    FROM domain_records
    WHERE resolved_start IS NOT NULL AND sequence_id IN (SELECT sequence_id FROM page)
        AND (family = $family OR family NOT IN (FROM rejected_families))
    GROUP BY sequence_id
),
other_stretches AS (
    SELECT sequence_id, list({seq_start: seq_start, seq_end: seq_end, kind: kind} ORDER BY seq_start) AS spans
    FROM region_records
    WHERE sequence_id IN (SELECT sequence_id FROM page)
    GROUP BY sequence_id
),
known AS (
    SELECT
        source,
        protein AS header_name,
        list({seq_start: seq_start, seq_end: seq_end, family: reference_family, name: reference_name} ORDER BY seq_start, reference_family) AS spans
    FROM reference_domains
    WHERE sequence_id IN (SELECT sequence_id FROM page)
    GROUP BY source, protein
)
SELECT
    page.* EXCLUDE (header_name, sequence_id),
    coalesce(resolved.spans, []) AS resolved,
    coalesce(known.spans, []) AS known,
    coalesce(other_stretches.spans, []) AS regions,
    coalesce(partial_start, false) AS partial_start, coalesce(partial_end, false) AS partial_end
FROM page
LEFT JOIN fragment_records USING (sequence_id)
LEFT JOIN other_stretches USING (sequence_id)
LEFT JOIN resolved USING (sequence_id)
LEFT JOIN known USING (source, header_name)
ORDER BY bit_score DESC, protein, seq_start;
