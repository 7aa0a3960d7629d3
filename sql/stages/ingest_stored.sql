-- One row per incoming sequence that an earlier release already holds.
SELECT residues, sequence_id
FROM sequences
SEMI JOIN incoming USING (residues)
ORDER BY sequence_id;
