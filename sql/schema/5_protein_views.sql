-- Public views of proteins and their domains. Every computed column has an alias, which DuckDB 1.2 needs.

CREATE VIEW proteins AS
SELECT
    coalesce(q.qualified, p.protein) AS protein,
    p.source, p.description, s.length, s.residues AS sequence,
    p.protein AS header_name, p.sequence_id, p.release AS added_in
FROM protein_records AS p
JOIN sequences AS s ON s.sequence_id = p.sequence_id
LEFT JOIN qualified_names AS q ON q.source = p.source AND q.protein = p.protein;
COMMENT ON VIEW proteins IS 'One row per input protein, identical sequences included.';
COMMENT ON COLUMN proteins.protein IS 'The first word of its header, or NAME@SOURCE when several sources use that word. Unique, so it is safe to join on.';
COMMENT ON COLUMN proteins.source IS 'The genome or sample: the input file''s name without its endings.';
COMMENT ON COLUMN proteins.description IS 'The rest of the header.';
COMMENT ON COLUMN proteins.length IS 'Length in residues.';
COMMENT ON COLUMN proteins.sequence IS 'The residues.';
COMMENT ON COLUMN proteins.header_name IS 'The first word of its header, never qualified. Unique only within a source.';
COMMENT ON COLUMN proteins.sequence_id IS 'Shared by proteins with identical sequences.';
COMMENT ON COLUMN proteins.added_in IS 'The release that brought it: 1 for the build, then one more for each add.';

CREATE VIEW domains AS
SELECT
    p.protein, p.source, d.seq_start, d.seq_end, d.family,
    d.seq_end - d.seq_start + 1 AS length,
    d.bit_score, d.evalue, d.support,
    d.resolved_start IS NOT NULL AND d.family NOT IN (FROM rejected_families) AS in_architecture,
    d.confidence, coalesce(d.origin, 'discovered') AS origin,
    coalesce(f.partial_start AND d.seq_start <= 3, false) AS partial_start,
    coalesce(f.partial_end AND d.seq_end > p.length - 3, false) AS partial_end
FROM domain_records AS d
JOIN proteins AS p ON p.sequence_id = d.sequence_id
LEFT JOIN fragment_records AS f ON f.sequence_id = d.sequence_id;
COMMENT ON VIEW domains IS 'One row per domain on each protein. Domains of different families may overlap.';
COMMENT ON COLUMN domains.protein IS 'The protein''s name, as in proteins.';
COMMENT ON COLUMN domains.source IS 'The genome or sample that the protein came from.';
COMMENT ON COLUMN domains.seq_start IS 'First residue, counting from 1.';
COMMENT ON COLUMN domains.seq_end IS 'Last residue, inclusive.';
COMMENT ON COLUMN domains.family IS 'The family''s id, as in families.';
COMMENT ON COLUMN domains.length IS 'Length in residues.';
COMMENT ON COLUMN domains.bit_score IS 'Score against the family, in bits.';
COMMENT ON COLUMN domains.evalue IS 'Expected number of chance matches that score as well.';
COMMENT ON COLUMN domains.support IS 'Share of the family''s models that find the protein, 0 to 1.';
COMMENT ON COLUMN domains.in_architecture IS 'True when the domain is also in resolved_domains.';
COMMENT ON COLUMN domains.confidence IS 'The chance that this is one whole domain with the right ends, 0 to 1. NULL in a file of 0.2.0 or earlier.';
COMMENT ON COLUMN domains.origin IS 'known: given by the build''s library or table. inferred: a member of a known family that it lacks. Else discovered.';
COMMENT ON COLUMN domains.partial_start IS 'True when the domain is cut short: it starts in the first 3 residues of a protein that lacks its N terminus.';
COMMENT ON COLUMN domains.partial_end IS 'The same at the C terminus.';

CREATE VIEW resolved_domains AS
SELECT
    p.protein, p.source, d.resolved_start AS seq_start, d.resolved_end AS seq_end, d.family,
    d.resolved_end - d.resolved_start + 1 AS length,
    d.bit_score, d.evalue, d.support,
    row_number() OVER (PARTITION BY p.protein ORDER BY d.resolved_start) AS ordinal, d.confidence,
    coalesce(d.origin, 'discovered') AS origin,
    coalesce(f.partial_start AND d.seq_start <= 3, false) AS partial_start,
    coalesce(f.partial_end AND d.seq_end > p.length - 3, false) AS partial_end
FROM domain_records AS d
JOIN proteins AS p ON p.sequence_id = d.sequence_id
LEFT JOIN fragment_records AS f ON f.sequence_id = d.sequence_id
WHERE d.resolved_start IS NOT NULL AND d.family NOT IN (FROM rejected_families);
COMMENT ON VIEW resolved_domains IS 'The best domains of each protein, trimmed so that none overlap. Those of rejected_families are left out.';
COMMENT ON COLUMN resolved_domains.protein IS 'The protein''s name, as in proteins.';
COMMENT ON COLUMN resolved_domains.source IS 'The genome or sample that the protein came from.';
COMMENT ON COLUMN resolved_domains.seq_start IS 'First residue, counting from 1.';
COMMENT ON COLUMN resolved_domains.seq_end IS 'Last residue, inclusive.';
COMMENT ON COLUMN resolved_domains.family IS 'The family''s id, as in families.';
COMMENT ON COLUMN resolved_domains.length IS 'Length in residues.';
COMMENT ON COLUMN resolved_domains.bit_score IS 'Score of the untrimmed domain, in bits.';
COMMENT ON COLUMN resolved_domains.evalue IS 'Expected number of chance matches that score as well.';
COMMENT ON COLUMN resolved_domains.support IS 'Share of the family''s models that find the protein, 0 to 1.';
COMMENT ON COLUMN resolved_domains.ordinal IS 'Position among the protein''s resolved domains, from 1 at the N terminus.';
COMMENT ON COLUMN resolved_domains.confidence IS 'The chance that this is one whole domain with the right ends, 0 to 1. NULL in a file of 0.2.0 or earlier.';
COMMENT ON COLUMN resolved_domains.origin IS 'known, inferred or discovered, as in domains.';
COMMENT ON COLUMN resolved_domains.partial_start IS 'True when the start of a fragment cuts the domain short, as in domains.';
COMMENT ON COLUMN resolved_domains.partial_end IS 'The same for its end.';

CREATE VIEW architectures AS
WITH chains AS (
    SELECT
        sequence_id,
        list(family ORDER BY resolved_start) AS families,
        string_agg(family, '-' ORDER BY resolved_start) AS architecture,
        sum(resolved_end - resolved_start + 1) AS n_covered
    FROM domain_records
    WHERE resolved_start IS NOT NULL AND family NOT IN (FROM rejected_families)
    GROUP BY sequence_id
)
SELECT
    p.protein, p.source, c.architecture,
    coalesce(c.families, []::VARCHAR[]) AS families,
    coalesce(len(c.families), 0) AS n_domains,
    coalesce(c.n_covered, 0) / p.length AS coverage
FROM proteins AS p
LEFT JOIN chains AS c ON c.sequence_id = p.sequence_id;
COMMENT ON VIEW architectures IS 'One row per protein: the families of its resolved domains, in order.';
COMMENT ON COLUMN architectures.protein IS 'The protein''s name, as in proteins.';
COMMENT ON COLUMN architectures.source IS 'The genome or sample that the protein came from.';
COMMENT ON COLUMN architectures.architecture IS 'Family ids joined by hyphens; NULL when the protein has no domain.';
COMMENT ON COLUMN architectures.families IS 'The same ids as a list.';
COMMENT ON COLUMN architectures.n_domains IS 'Number of resolved domains.';
COMMENT ON COLUMN architectures.coverage IS 'Share of the residues inside a resolved domain, 0 to 1.';

CREATE VIEW regions AS
SELECT p.protein, p.source, r.seq_start, r.seq_end, r.kind, r.seq_end - r.seq_start + 1 AS length
FROM region_records AS r
JOIN proteins AS p ON p.sequence_id = r.sequence_id;
COMMENT ON VIEW regions IS 'What lies outside the resolved domains, predicted from the residues. No two overlap.';
COMMENT ON COLUMN regions.protein IS 'The protein''s name, as in proteins.';
COMMENT ON COLUMN regions.source IS 'The genome or sample that the protein came from.';
COMMENT ON COLUMN regions.seq_start IS 'First residue, counting from 1.';
COMMENT ON COLUMN regions.seq_end IS 'Last residue, inclusive.';
COMMENT ON COLUMN regions.kind IS 'signal_peptide, membrane, coiled_coil, linker, low_complexity or disorder.';
COMMENT ON COLUMN regions.length IS 'Length in residues.';

CREATE VIEW alternative_domains AS
SELECT p.protein, p.source, a.seq_start, a.seq_end, a.family, a.seq_end - a.seq_start + 1 AS length
FROM alternative_records AS a
JOIN proteins AS p ON p.sequence_id = a.sequence_id;
COMMENT ON VIEW alternative_domains IS 'The members of alternative_families: another way to cut or group stretches that are in domains.';
COMMENT ON COLUMN alternative_domains.protein IS 'The protein''s name, as in proteins.';
COMMENT ON COLUMN alternative_domains.source IS 'The genome or sample that the protein came from.';
COMMENT ON COLUMN alternative_domains.seq_start IS 'First residue, counting from 1.';
COMMENT ON COLUMN alternative_domains.seq_end IS 'Last residue, inclusive.';
COMMENT ON COLUMN alternative_domains.family IS 'The family''s id, as in alternative_families.';
COMMENT ON COLUMN alternative_domains.length IS 'Length in residues.';

CREATE VIEW known_domains AS
SELECT
    coalesce(q.qualified, r.protein) AS protein,
    r.source, r.seq_start, r.seq_end, r.reference_family, r.reference_name, r.clan
FROM reference_domains AS r
LEFT JOIN qualified_names AS q ON q.source = r.source AND q.protein = r.protein;
COMMENT ON VIEW known_domains IS 'The reference given to annotate or to build --reference, one row per domain.';
COMMENT ON COLUMN known_domains.protein IS 'The protein''s name, as in proteins.';
COMMENT ON COLUMN known_domains.source IS 'The genome or sample that the protein came from.';
COMMENT ON COLUMN known_domains.seq_start IS 'First residue, counting from 1.';
COMMENT ON COLUMN known_domains.seq_end IS 'Last residue, inclusive.';
COMMENT ON COLUMN known_domains.reference_family IS 'Its accession, such as PF00069.';
COMMENT ON COLUMN known_domains.reference_name IS 'Its name, when the reference gives one.';
COMMENT ON COLUMN known_domains.clan IS 'Its clan, when the reference gives one.';
