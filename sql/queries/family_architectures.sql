-- One row per architecture among a family's proteins, commonest first, with an example of typical length.
WITH members AS (
    SELECT sequence_id FROM domain_records WHERE family = $family
    UNION
    SELECT sequence_id FROM alternative_records WHERE family = $family
),
chains AS (
    SELECT
        sequence_id,
        list(family ORDER BY resolved_start) AS families,
        list({seq_start: resolved_start, seq_end: resolved_end, family: family, confidence: confidence} ORDER BY resolved_start) AS resolved
    FROM domain_records
    WHERE resolved_start IS NOT NULL AND sequence_id IN (FROM members)
        AND (family = $family OR family NOT IN (FROM rejected_families))
    GROUP BY sequence_id
),
examples AS (
    SELECT c.families, count(*) OVER (PARTITION BY c.families) AS n_proteins, p.protein, p.length, c.resolved, sequence_id
    FROM chains AS c
    JOIN proteins AS p USING (sequence_id)
    QUALIFY row_number() OVER (PARTITION BY c.families ORDER BY p.length, p.protein) = n_proteins // 2 + 1
),
other_stretches AS (
    SELECT sequence_id, list({seq_start: seq_start, seq_end: seq_end, kind: kind} ORDER BY seq_start) AS spans
    FROM region_records
    WHERE sequence_id IN (FROM members)
    GROUP BY sequence_id
)
SELECT
    families, n_proteins, protein, length AS protein_length, resolved, coalesce(spans, []) AS regions,
    coalesce(partial_start, false) AS partial_start, coalesce(partial_end, false) AS partial_end
FROM examples
LEFT JOIN fragment_records USING (sequence_id)
LEFT JOIN other_stretches USING (sequence_id)
ORDER BY n_proteins DESC, families
LIMIT $limit;
