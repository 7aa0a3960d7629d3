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

CREATE VIEW known_relatives AS
WITH both_ways AS (
    SELECT family, other_family, evalue, shared FROM relation_records
    UNION ALL
    SELECT other_family, family, evalue, shared FROM relation_records
),
-- A family of this database stands for a known one if it is that one, or has the same domains.
standing_for AS (
    SELECT family AS other_family, family AS known_family, coalesce(name, family) AS known_name FROM known_families
    UNION ALL
    SELECT n.family, m.reference_family, n.known_name
    FROM family_novelty AS n
    JOIN reference_matches AS m ON m.family = n.family
    WHERE n.known_name = coalesce(m.reference_name, m.reference_family)
),
found AS (
    SELECT family, known_family, known_name, evalue, shared
    FROM relative_records
    WHERE sha256 IN (SELECT sha256 FROM annotation_file UNION ALL SELECT sha256 FROM libraries WHERE is_drawn)
    UNION ALL
    SELECT family, known_family, known_name, evalue, shared FROM both_ways JOIN standing_for USING (other_family)
)
SELECT
    family, known_family, min(known_name) AS known_name, min(evalue) AS evalue, arg_min(shared, (evalue, shared)) AS shared,
    bool_or(evalue <= 0.001 AND shared >= 0.5) AS is_sure
FROM found
WHERE family IN (SELECT family FROM family_records) AND family NOT IN (SELECT family FROM known_families)
GROUP BY family, known_family;
COMMENT ON VIEW known_relatives IS 'The known families that each discovered family resembles, profile against profile.';
COMMENT ON COLUMN known_relatives.family IS 'The discovered family, as in families.';
COMMENT ON COLUMN known_relatives.known_family IS 'The known family''s accession. It need have no domain in this database.';
COMMENT ON COLUMN known_relatives.known_name IS 'Its name.';
COMMENT ON COLUMN known_relatives.evalue IS 'Chance matches expected for one family against the library, or against this database''s families.';
COMMENT ON COLUMN known_relatives.shared IS 'Share of the shorter profile that is aligned, 0 to 1.';
COMMENT ON COLUMN known_relatives.is_sure IS 'True with an E-value of at most 0.001 over at least half of the shorter profile.';
