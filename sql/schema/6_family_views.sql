-- Public views of families.

CREATE VIEW families AS
SELECT
    f.family, s.label, s.n_domains, s.n_proteins, s.n_sequences, s.n_sources, s.median_length,
    f.confidence, f.flags,
    m.reference_family, m.reference_name, m.score AS reference_score, m.known_share,
    m.known_share < 0.1 AS novel,
    n.name, n.note, n.verdict,
    f.consensus
FROM family_records AS f
JOIN family_summaries AS s ON s.family = f.family
LEFT JOIN reference_matches AS m ON m.family = f.family
LEFT JOIN family_notes AS n ON n.family = f.family;
COMMENT ON VIEW families IS 'One row per family. Ids that were merged away or retired are in family_history.';
COMMENT ON COLUMN families.family IS 'An id such as EV000042, kept when proteins are added.';
COMMENT ON COLUMN families.label IS 'A description drawn from the members'' headers, or the first member''s name when they have none.';
COMMENT ON COLUMN families.n_domains IS 'Domains in the family.';
COMMENT ON COLUMN families.n_proteins IS 'Proteins with at least one of them.';
COMMENT ON COLUMN families.n_sequences IS 'Distinct sequences among those proteins.';
COMMENT ON COLUMN families.n_sources IS 'Sources among those proteins.';
COMMENT ON COLUMN families.median_length IS 'Median length of the domains, in residues.';
COMMENT ON COLUMN families.confidence IS 'Estimated probability that the family is one whole domain with the right members, 0 to 1.';
COMMENT ON COLUMN families.flags IS 'Any of low_complexity, coiled_coil, membrane and repeat.';
COMMENT ON COLUMN families.reference_family IS 'The known family that it matches best.';
COMMENT ON COLUMN families.reference_name IS 'That family''s name.';
COMMENT ON COLUMN families.reference_score IS 'Shared domains over the union of the two families, 0 to 1.';
COMMENT ON COLUMN families.known_share IS 'Share of its domains that overlap a known domain by half of the shorter. NULL without a reference.';
COMMENT ON COLUMN families.novel IS 'True when known_share is under 0.1. NULL without a reference.';
COMMENT ON COLUMN families.name IS 'The name that you gave it.';
COMMENT ON COLUMN families.note IS 'Your note.';
COMMENT ON COLUMN families.verdict IS 'Your verdict: accepted, doubtful or rejected.';
COMMENT ON COLUMN families.consensus IS 'The likeliest residue of each column of its model.';

CREATE VIEW alternative_families AS
SELECT
    s.family, s.label, s.n_domains, s.n_proteins, s.n_sequences, s.n_sources, s.median_length,
    a.confidence,
    m.reference_family, m.reference_name, m.score AS reference_score,
    n.name, n.note, n.verdict
FROM (SELECT family, max(confidence) AS confidence FROM alternative_records GROUP BY family) AS a
JOIN family_summaries AS s ON s.family = a.family
LEFT JOIN reference_matches AS m ON m.family = a.family
LEFT JOIN family_notes AS n ON n.family = a.family;
COMMENT ON VIEW alternative_families IS 'Sub- and super-domains and sub- and super-families of those in families; family_links says which.';
COMMENT ON COLUMN alternative_families.family IS 'An id such as EA000007.';
COMMENT ON COLUMN alternative_families.label IS 'A description drawn from the members'' headers, or the first member''s name when they have none.';
COMMENT ON COLUMN alternative_families.n_domains IS 'Domains in the family.';
COMMENT ON COLUMN alternative_families.n_proteins IS 'Proteins with at least one of them.';
COMMENT ON COLUMN alternative_families.n_sequences IS 'Distinct sequences among those proteins.';
COMMENT ON COLUMN alternative_families.n_sources IS 'Sources among those proteins.';
COMMENT ON COLUMN alternative_families.median_length IS 'Median length of the domains, in residues.';
COMMENT ON COLUMN alternative_families.confidence IS 'Estimated probability that the family is one whole domain with the right members, 0 to 1.';
COMMENT ON COLUMN alternative_families.reference_family IS 'The known family that it matches best.';
COMMENT ON COLUMN alternative_families.reference_name IS 'That family''s name.';
COMMENT ON COLUMN alternative_families.reference_score IS 'Shared domains over the union of the two families, 0 to 1.';
COMMENT ON COLUMN alternative_families.name IS 'The name that you gave it.';
COMMENT ON COLUMN alternative_families.note IS 'Your note.';
COMMENT ON COLUMN alternative_families.verdict IS 'Your verdict: accepted, doubtful or rejected.';

CREATE VIEW family_links AS
SELECT family, link, other_family, n_sequences FROM link_records
UNION ALL
SELECT
    other_family AS family,
    CASE link
        WHEN 'sub_domain_of' THEN 'super_domain_of'
        WHEN 'sub_family_of' THEN 'super_family_of'
        WHEN 'precedes' THEN 'follows'
    END AS link,
    family AS other_family,
    n_sequences
FROM link_records;
COMMENT ON VIEW family_links IS 'Relations between families, listed from both sides. Read a row as: family, link, other_family.';
COMMENT ON COLUMN family_links.family IS 'An id from families or alternative_families.';
COMMENT ON COLUMN family_links.link IS 'sub_domain_of and super_domain_of: part and whole. sub_family_of and super_family_of: the same stretch with fewer or more members. precedes and follows: side by side.';
COMMENT ON COLUMN family_links.other_family IS 'An id from families or alternative_families.';
COMMENT ON COLUMN family_links.n_sequences IS 'The evidence: distinct sequences that show the relation.';

CREATE VIEW novel_families AS
WITH beside AS (
    SELECT
        l.family, l.other_family,
        coalesce(o.name, CASE WHEN NOT o.novel THEN coalesce(o.reference_name, o.reference_family) END) AS known_as,
        sum(l.n_sequences) AS n
    FROM family_links AS l
    JOIN families AS o ON o.family = l.other_family
    WHERE l.link IN ('precedes', 'follows') AND l.other_family <> l.family
    GROUP BY 1, 2, 3
),
usual AS (
    SELECT
        family,
        list_slice(list(other_family || coalesce(' (' || known_as || ')', '') ORDER BY n DESC, other_family), 1, 3) AS neighbours
    FROM beside
    GROUP BY family
)
SELECT
    row_number() OVER (ORDER BY len(f.flags) > 0, f.confidence * ln(1 + f.n_sequences) DESC, f.family) AS rank,
    f.family, f.label, f.n_domains, f.n_proteins, f.n_sources, f.median_length, f.confidence, f.flags,
    coalesce(u.neighbours, []::VARCHAR[]) AS neighbours,
    f.name, f.verdict
FROM families AS f
LEFT JOIN usual AS u ON u.family = f.family
WHERE f.novel
ORDER BY rank;
COMMENT ON VIEW novel_families IS 'The families that the reference does not explain, most promising first. Empty without a reference.';
COMMENT ON COLUMN novel_families.rank IS 'From 1. Families without flags come first, by confidence times the logarithm of one more than their distinct sequences.';
COMMENT ON COLUMN novel_families.family IS 'The family''s id, as in families.';
COMMENT ON COLUMN novel_families.label IS 'A description drawn from the members'' headers, or the first member''s name when they have none.';
COMMENT ON COLUMN novel_families.n_domains IS 'Domains in the family.';
COMMENT ON COLUMN novel_families.n_proteins IS 'Proteins with at least one of them.';
COMMENT ON COLUMN novel_families.n_sources IS 'Sources among those proteins.';
COMMENT ON COLUMN novel_families.median_length IS 'Median length of the domains, in residues.';
COMMENT ON COLUMN novel_families.confidence IS 'Estimated probability that the family is one whole domain with the right members, 0 to 1.';
COMMENT ON COLUMN novel_families.flags IS 'Any of low_complexity, coiled_coil, membrane and repeat.';
COMMENT ON COLUMN novel_families.neighbours IS 'The three families most often beside it, each with your name for it or its best known match.';
COMMENT ON COLUMN novel_families.name IS 'The name that you gave it.';
COMMENT ON COLUMN novel_families.verdict IS 'Your verdict: accepted, doubtful or rejected.';
