-- Public views of outside homologues. Every computed column has an alias, which DuckDB 1.2 needs.

CREATE VIEW homologue_domains AS
SELECT
    h.homologue, h.description, d.seq_start, d.seq_end, d.family,
    d.seq_end - d.seq_start + 1 AS length,
    d.bit_score, d.evalue,
    substring(s.residues, d.seq_start, d.seq_end - d.seq_start + 1) AS residues,
    d.cigar, s.length AS homologue_length
FROM domain_records AS d
JOIN homologue_records AS h ON h.sequence_id = d.sequence_id
JOIN sequences AS s ON s.sequence_id = d.sequence_id
WHERE d.sequence_id NOT IN (SELECT sequence_id FROM protein_records);
COMMENT ON VIEW homologue_domains IS 'One row per domain on an outside homologue. They support a family and show in its alignment, but are not among its domains.';
COMMENT ON COLUMN homologue_domains.homologue IS 'NAME@SOURCE: the first word of its header, and the name of the file given with --homologues.';
COMMENT ON COLUMN homologue_domains.description IS 'The rest of the header.';
COMMENT ON COLUMN homologue_domains.seq_start IS 'First residue, counting from 1.';
COMMENT ON COLUMN homologue_domains.seq_end IS 'Last residue, inclusive.';
COMMENT ON COLUMN homologue_domains.family IS 'The family''s id, as in families.';
COMMENT ON COLUMN homologue_domains.length IS 'Length in residues.';
COMMENT ON COLUMN homologue_domains.bit_score IS 'Score against the family, in bits.';
COMMENT ON COLUMN homologue_domains.evalue IS 'Expected number of chance matches that score as well, among the sequences that were kept.';
COMMENT ON COLUMN homologue_domains.residues IS 'The domain''s residues.';
COMMENT ON COLUMN homologue_domains.cigar IS 'Their alignment to the family''s consensus, such as 3D40M2I17M.';
COMMENT ON COLUMN homologue_domains.homologue_length IS 'The length of the whole homologue.';
