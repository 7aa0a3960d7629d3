-- One row per distinct sequence.
SELECT residues FROM sequences ORDER BY sequence_id;
