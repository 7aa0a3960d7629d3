-- One row per domain of a family or an alternative family on each protein, best first within a family.
WITH members AS (
    SELECT family, sequence_id, seq_start, seq_end, bit_score FROM domain_records
    UNION ALL
    SELECT family, sequence_id, seq_start, seq_end, 0 FROM alternative_records
)
SELECT m.family, p.source, p.protein, p.description, sequence_id, s.length AS protein_length, m.seq_start, m.seq_end
FROM members AS m
JOIN protein_records AS p USING (sequence_id)
JOIN sequences AS s USING (sequence_id)
ORDER BY m.family, m.bit_score DESC, p.protein, p.source, m.seq_start;
