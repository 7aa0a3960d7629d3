-- One row per domain that a note is about, in a form that another database can look for.
WITH members AS (
    SELECT family, sequence_id, seq_start, seq_end FROM domain_records
    UNION ALL
    SELECT family, sequence_id, seq_start, seq_end FROM alternative_records
)
SELECT
    m.family, p.protein, p.source, p.header_name, p.description, p.length AS protein_length, m.seq_start, m.seq_end,
    substring(p.sequence, m.seq_start, m.seq_end - m.seq_start + 1) AS residues,
    md5(p.sequence) AS sequence_md5
FROM members AS m
SEMI JOIN family_notes AS n ON n.family = m.family
JOIN proteins AS p ON p.sequence_id = m.sequence_id
UNION ALL BY NAME
FROM note_members
ORDER BY ALL;
