-- One row per chosen domain. A NULL list chooses all; an alternative family is included only when named.
WITH chosen AS (
    SELECT
        sequence_id,
        CASE WHEN $resolved THEN resolved_start ELSE seq_start END AS seq_start,
        CASE WHEN $resolved THEN resolved_end ELSE seq_end END AS seq_end,
        family, bit_score, evalue, support, resolved_start IS NOT NULL AS in_architecture, confidence, origin, cigar
    FROM domain_records
    WHERE ($families::VARCHAR[] IS NULL OR family IN (SELECT unnest($families::VARCHAR[])))
        AND (NOT $resolved OR resolved_start IS NOT NULL)
    UNION ALL BY NAME
    SELECT sequence_id, seq_start, seq_end, family, false AS in_architecture
    FROM alternative_records
    WHERE NOT $resolved AND family IN (SELECT unnest($families::VARCHAR[]))
),
described AS (
    SELECT family, label, name, known_name, note, verdict FROM families
    UNION ALL
    SELECT family, label, name, known_name, note, verdict FROM alternative_families
)
SELECT
    p.protein, p.source, d.seq_start, d.seq_end, d.family, d.seq_end - d.seq_start + 1 AS length,
    d.bit_score, d.evalue, d.support, d.in_architecture, f.label, f.name, f.note, f.verdict,
    p.length AS protein_length, f.known_name, d.confidence, coalesce(d.origin, 'discovered') AS origin,
    coalesce(e.partial_start AND d.seq_start <= 3, false) AS partial_start,
    coalesce(e.partial_end AND d.seq_end > p.length - 3, false) AS partial_end,
    CASE WHEN $with_residues THEN substring(p.sequence, d.seq_start, d.seq_end - d.seq_start + 1) END AS residues,
    CASE WHEN $with_residues THEN d.cigar END AS cigar
FROM chosen AS d
JOIN proteins AS p USING (sequence_id)
JOIN described AS f USING (family)
LEFT JOIN fragment_records AS e USING (sequence_id)
WHERE $proteins::VARCHAR[] IS NULL OR p.protein IN (SELECT unnest($proteins::VARCHAR[]))
ORDER BY p.protein, d.seq_start, d.seq_end, d.family;
