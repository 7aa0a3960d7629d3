-- One page of the domains that an orphaned note was written about, with the columns of members.sql.
SELECT
    protein, source, description, protein_length, seq_start, seq_end,
    NULL::FLOAT AS bit_score, NULL::DOUBLE AS evalue, NULL::FLOAT AS support, NULL::FLOAT AS confidence,
    []::STRUCT(seq_start INTEGER, seq_end INTEGER, family VARCHAR, confidence FLOAT)[] AS resolved,
    []::STRUCT(seq_start INTEGER, seq_end INTEGER, family VARCHAR, name VARCHAR)[] AS known,
    []::STRUCT(seq_start INTEGER, seq_end INTEGER, kind VARCHAR)[] AS regions,
    false AS partial_start, false AS partial_end
FROM note_members
WHERE family = $family
ORDER BY protein, seq_start
LIMIT $limit OFFSET $offset;
