-- One row per architecture among a family's proteins, commonest first, with the resolved domains of one example.
WITH members AS (
    SELECT sequence_id FROM domain_records WHERE family = $family
    UNION
    SELECT sequence_id FROM alternative_records WHERE family = $family
),
chains AS (
    SELECT
        sequence_id,
        list(family ORDER BY resolved_start) AS families,
        list({seq_start: resolved_start, seq_end: resolved_end, family: family} ORDER BY resolved_start) AS resolved
    FROM domain_records
    WHERE resolved_start IS NOT NULL AND sequence_id IN (FROM members)
    GROUP BY sequence_id
)
SELECT
    c.families,
    count(*) AS n_proteins,
    min(p.protein) AS protein,
    arg_min(p.length, p.protein) AS protein_length,
    arg_min(c.resolved, p.protein) AS resolved
FROM chains AS c
JOIN proteins AS p USING (sequence_id)
GROUP BY c.families
ORDER BY n_proteins DESC, c.families
LIMIT $limit;
