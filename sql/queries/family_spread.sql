-- One row per value of each measure of a family's boundaries, with the number of domains that have it.
-- A NULL family chooses all.
WITH members AS (
    SELECT family, sequence_id, seq_start, seq_end, cigar FROM domain_records WHERE $family::VARCHAR IS NULL OR family = $family
    UNION ALL
    SELECT family, sequence_id, seq_start, seq_end, NULL FROM alternative_records WHERE family = $family
),
neighbours AS (
    SELECT
        m.sequence_id, m.seq_start, m.seq_end,
        min(greatest(0, m.seq_start - d.resolved_end - 1)) FILTER (d.resolved_end < (m.seq_start + m.seq_end) / 2 AND d.resolved_start < m.seq_start) AS before,
        min(greatest(0, d.resolved_start - m.seq_end - 1)) FILTER (d.resolved_start > (m.seq_start + m.seq_end) / 2 AND d.resolved_end > m.seq_end) AS after
    FROM members AS m
    JOIN domain_records AS d USING (sequence_id)
    GROUP BY ALL
),
measured AS (
    SELECT
        m.family,
        m.seq_end - m.seq_start + 1 AS length,
        m.seq_start - 1 AS flank_before,
        s.length - m.seq_end AS flank_after,
        -- Columns of the consensus that the domain stops short of. An alternative family has no consensus.
        ('0' || regexp_extract(m.cigar, '^(?:\d+I)?(\d+)D', 1))::INTEGER AS missed_before,
        ('0' || regexp_extract(m.cigar, '(\d+)D(?:\d+I)?$', 1))::INTEGER AS missed_after,
        -- Residues up to the next domain or the protein's end.
        least(flank_before, n.before) AS free_before,
        least(flank_after, n.after) AS free_after
    FROM members AS m
    JOIN sequences AS s USING (sequence_id)
    JOIN protein_records USING (sequence_id)
    LEFT JOIN neighbours AS n USING (sequence_id, seq_start, seq_end)
    UNION ALL BY NAME
    -- The proteins of an orphaned note may be gone.
    SELECT family, seq_end - seq_start + 1 AS length, seq_start - 1 AS flank_before, protein_length - seq_end AS flank_after
    FROM note_members
    WHERE family = $family
)
SELECT family, measure, value, count(*) AS n
FROM measured UNPIVOT (value FOR measure IN (length, flank_before, flank_after, missed_before, missed_after, free_before, free_after))
GROUP BY ALL
ORDER BY ALL;
