-- Public views of what follows from known families.

CREATE VIEW inferred_domains AS
SELECT p.protein, p.source, k.seq_start, k.seq_end, k.family, k.role
FROM known_records AS k
JOIN proteins AS p ON p.sequence_id = k.sequence_id
WHERE k.role <> 'given';
COMMENT ON VIEW inferred_domains IS 'Stretches that the library or table of the build lacks, but that belong to one of its families.';
COMMENT ON COLUMN inferred_domains.protein IS 'The protein''s name, as in proteins.';
COMMENT ON COLUMN inferred_domains.source IS 'The genome or sample that the protein came from.';
COMMENT ON COLUMN inferred_domains.seq_start IS 'First residue, counting from 1.';
COMMENT ON COLUMN inferred_domains.seq_end IS 'Last residue, inclusive.';
COMMENT ON COLUMN inferred_domains.family IS 'The known family, as in families.';
COMMENT ON COLUMN inferred_domains.role IS 'missed_member: a further domain, which is in domains too. rest: more of the given domain beside it, which is not.';
