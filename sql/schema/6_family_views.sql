-- Public views of families.

-- A table of known domains lists its hits, and not what was searched. So proteins that came in together, a batch, are
-- taken to have been searched together. A hit on a sequence that several batches share vouches for one of them only.
CREATE VIEW examined_proteins AS
WITH batched AS (
    SELECT
        p.source, p.protein, p.sequence_id,
        concat_ws(' ', p.release, u.sequence_id IS NULL, p.source) AS batch,
        r.protein IS NOT NULL AS has_hit
    FROM protein_records AS p
    LEFT JOIN unexamined_sequences AS u ON u.sequence_id = p.sequence_id
    LEFT JOIN (SELECT DISTINCT source, protein FROM reference_domains) AS r ON r.source = p.source AND r.protein = p.protein
),
batches AS (
    SELECT batch, row_number() OVER (ORDER BY count(DISTINCT sequence_id) FILTER (has_hit) DESC, count(*), batch) AS precedence
    FROM batched
    GROUP BY batch
),
vouched AS (
    SELECT min(precedence) AS precedence FROM batched JOIN batches USING (batch) WHERE has_hit GROUP BY sequence_id
),
searched_in_vain AS (
    SELECT sequence_id
    FROM batched
    JOIN batches USING (batch)
    GROUP BY sequence_id
    HAVING bool_or(precedence IN (SELECT precedence FROM vouched)) AND NOT bool_or(has_hit)
)
SELECT coalesce(q.qualified, b.protein) AS protein, b.source, b.protein AS header_name, b.sequence_id
FROM batched AS b
LEFT JOIN qualified_names AS q ON q.source = b.source AND q.protein = b.protein
WHERE b.has_hit OR b.sequence_id IN (SELECT sequence_id FROM searched_in_vain);
COMMENT ON VIEW examined_proteins IS 'The proteins that the reference covers: those of each source and release in which it has domains of its own.';
COMMENT ON COLUMN examined_proteins.protein IS 'The protein''s name, as in proteins.';
COMMENT ON COLUMN examined_proteins.source IS 'The genome or sample that the protein came from.';
COMMENT ON COLUMN examined_proteins.header_name IS 'The first word of its header, never qualified.';
COMMENT ON COLUMN examined_proteins.sequence_id IS 'Shared by proteins with identical sequences.';

CREATE VIEW families AS
WITH nearest AS (
    SELECT
        family, arg_min(known_family, (evalue, known_family)) AS known_family,
        arg_min(known_name, (evalue, known_family)) AS known_name, min(evalue) AS evalue, bool_or(is_sure) AS is_sure
    FROM known_relatives
    GROUP BY family
)
SELECT
    f.family, coalesce(g.label, g.name, s.label) AS label, s.n_domains, s.n_proteins, s.n_sequences, s.n_sources, s.median_length,
    f.confidence, f.flags,
    m.reference_family, m.reference_name, m.score AS reference_score, k.known_share,
    g.family IS NULL AND r.is_sure IS NOT TRUE AND k.novel AS novel,
    n.name, n.note, n.verdict,
    f.consensus,
    coalesce(g.name, g.family, k.known_name) AS known_name, k.known_coverage, coalesce(k.n_examined, 0) AS n_examined,
    CASE WHEN g.family IS NOT NULL OR r.is_sure OR NOT k.novel THEN 'known' WHEN k.novel THEN 'novel' WHEN EXISTS (FROM reference_domains) THEN 'not examined' END AS novelty,
    if(g.family IS NULL, 'discovered', 'known') AS origin, coalesce(s.n_genes, s.n_proteins) AS n_genes,
    coalesce(h.n_domains, 0) AS n_homologue_domains,
    r.known_family AS nearest_known, r.known_name AS nearest_name, r.evalue AS nearest_evalue,
    r.is_sure IS TRUE AND k.novel IS NOT FALSE AS far_branch, coalesce(g.clan, c.clan) AS clan
FROM family_records AS f
JOIN family_summaries AS s ON s.family = f.family
LEFT JOIN reference_matches AS m ON m.family = f.family
LEFT JOIN family_novelty AS k ON k.family = f.family
LEFT JOIN family_notes AS n ON n.family = f.family
LEFT JOIN (SELECT family, count(*)::INTEGER AS n_domains FROM homologue_domains GROUP BY family) AS h ON h.family = f.family
LEFT JOIN known_families AS g ON g.family = f.family
LEFT JOIN nearest AS r ON r.family = f.family
LEFT JOIN family_clans AS c ON c.family = f.family;
COMMENT ON VIEW families IS 'One row per family. Ids that were merged away or retired are in family_history.';
COMMENT ON COLUMN families.family IS 'An id such as EV000042, kept when proteins are added, or a known family''s accession.';
COMMENT ON COLUMN families.label IS 'A description drawn from the members'' headers, or the first member''s name when they have none.';
COMMENT ON COLUMN families.n_domains IS 'Domains in the family.';
COMMENT ON COLUMN families.n_homologue_domains IS 'Its rows in homologue_domains, which no other count includes.';
COMMENT ON COLUMN families.n_proteins IS 'Proteins with at least one of them.';
COMMENT ON COLUMN families.n_genes IS 'Genes of those proteins: isoforms count once, and each locus of a protein counts.';
COMMENT ON COLUMN families.n_sequences IS 'Distinct sequences among those proteins.';
COMMENT ON COLUMN families.n_sources IS 'Sources among those proteins.';
COMMENT ON COLUMN families.median_length IS 'Median length of the domains, in residues.';
COMMENT ON COLUMN families.confidence IS 'The share of its domains that are expected to be whole, with the right ends, 0 to 1.';
COMMENT ON COLUMN families.flags IS 'Any of low_complexity, coiled_coil, membrane, disordered and repeat.';
COMMENT ON COLUMN families.reference_family IS 'The known family that it matches best.';
COMMENT ON COLUMN families.reference_name IS 'That family''s name.';
COMMENT ON COLUMN families.reference_score IS 'Shared domains over the union of the two families, 0 to 1.';
COMMENT ON COLUMN families.known_share IS 'Share of its examined domains that overlap a known domain by half of the shorter, or lie half in known domains.';
COMMENT ON COLUMN families.known_coverage IS 'Share of the residues of its examined domains that lie in known domains.';
COMMENT ON COLUMN families.n_examined IS 'Its domains on examined_proteins, counting identical sequences once.';
COMMENT ON COLUMN families.novel IS 'False when known_share reaches 0.1 or known_coverage 0.25, or for a far_branch. Else true, or NULL (not examined) when n_examined is under 2.';
COMMENT ON COLUMN families.novelty IS 'The column novel in words: novel, known or not examined. NULL without a reference.';
COMMENT ON COLUMN families.known_name IS 'The name of the known family that has the same domains. NULL for a piece, a fusion or a small part of one.';
COMMENT ON COLUMN families.name IS 'The name that you gave it.';
COMMENT ON COLUMN families.note IS 'Your note.';
COMMENT ON COLUMN families.verdict IS 'Your verdict: accepted, doubtful or rejected.';
COMMENT ON COLUMN families.origin IS 'known: of the library or table that the build started from. Else discovered.';
COMMENT ON COLUMN families.nearest_known IS 'Of a discovered family: its best of known_relatives.';
COMMENT ON COLUMN families.nearest_name IS 'That family''s name.';
COMMENT ON COLUMN families.nearest_evalue IS 'The E-value of their two profiles.';
COMMENT ON COLUMN families.far_branch IS 'True when no known domains explain it, but its profile surely resembles a known family''s.';
COMMENT ON COLUMN families.clan IS 'A known family''s clan, or an id such as EC000042 that closely related discovered families share.';
COMMENT ON COLUMN families.consensus IS 'The likeliest residue of each column of its model.';

CREATE VIEW alternative_families AS
SELECT
    s.family, s.label, s.n_domains, s.n_proteins, s.n_sequences, s.n_sources, s.median_length,
    a.confidence,
    m.reference_family, m.reference_name, m.score AS reference_score,
    n.name, n.note, n.verdict,
    k.known_name, coalesce(s.n_genes, s.n_proteins) AS n_genes
FROM (SELECT family, max(confidence) AS confidence FROM alternative_records GROUP BY family) AS a
JOIN family_summaries AS s ON s.family = a.family
LEFT JOIN reference_matches AS m ON m.family = a.family
LEFT JOIN family_novelty AS k ON k.family = a.family
LEFT JOIN family_notes AS n ON n.family = a.family;
COMMENT ON VIEW alternative_families IS 'Sub- and super-domains and sub- and super-families of those in families; family_links says which.';
COMMENT ON COLUMN alternative_families.family IS 'An id such as EA000007.';
COMMENT ON COLUMN alternative_families.label IS 'A description drawn from the members'' headers, or the first member''s name when they have none.';
COMMENT ON COLUMN alternative_families.n_domains IS 'Domains in the family.';
COMMENT ON COLUMN alternative_families.n_proteins IS 'Proteins with at least one of them.';
COMMENT ON COLUMN alternative_families.n_genes IS 'Genes of those proteins: isoforms count once, and each locus of a protein counts.';
COMMENT ON COLUMN alternative_families.n_sequences IS 'Distinct sequences among those proteins.';
COMMENT ON COLUMN alternative_families.n_sources IS 'Sources among those proteins.';
COMMENT ON COLUMN alternative_families.median_length IS 'Median length of the domains, in residues.';
COMMENT ON COLUMN alternative_families.confidence IS 'The share of its domains that are expected to be whole, with the right ends, 0 to 1.';
COMMENT ON COLUMN alternative_families.reference_family IS 'The known family that it matches best.';
COMMENT ON COLUMN alternative_families.reference_name IS 'That family''s name.';
COMMENT ON COLUMN alternative_families.reference_score IS 'Shared domains over the union of the two families, 0 to 1.';
COMMENT ON COLUMN alternative_families.known_name IS 'The name of the known family that has the same domains.';
COMMENT ON COLUMN alternative_families.name IS 'The name that you gave it.';
COMMENT ON COLUMN alternative_families.note IS 'Your note.';
COMMENT ON COLUMN alternative_families.verdict IS 'Your verdict: accepted, doubtful or rejected.';

CREATE VIEW family_links AS
WITH related AS (  -- An edit may have merged one of the two away.
    FROM relation_records
    WHERE family IN (SELECT family FROM family_records) AND other_family IN (SELECT family FROM family_records)
)
SELECT family, link, other_family, n_sequences, NULL::DOUBLE AS evalue FROM link_records
UNION ALL
SELECT
    other_family AS family,
    CASE link
        WHEN 'sub_domain_of' THEN 'super_domain_of'
        WHEN 'sub_family_of' THEN 'super_family_of'
        WHEN 'precedes' THEN 'follows'
    END AS link,
    family AS other_family,
    n_sequences,
    NULL AS evalue
FROM link_records
UNION ALL
SELECT family, 'related_to' AS link, other_family, NULL AS n_sequences, evalue FROM related
UNION ALL
SELECT other_family AS family, 'related_to' AS link, family AS other_family, NULL AS n_sequences, evalue FROM related;
COMMENT ON VIEW family_links IS 'Relations between families, listed from both sides. Read a row as: family, link, other_family.';
COMMENT ON COLUMN family_links.family IS 'An id from families or alternative_families.';
COMMENT ON COLUMN family_links.link IS 'sub_domain_of and super_domain_of: part and whole. sub_family_of and super_family_of: the same stretch with fewer or more members. precedes and follows: side by side. related_to: their profiles are alike.';
COMMENT ON COLUMN family_links.other_family IS 'An id from families or alternative_families.';
COMMENT ON COLUMN family_links.n_sequences IS 'The evidence: distinct sequences that show the relation. NULL for related_to.';
COMMENT ON COLUMN family_links.evalue IS 'For related_to: the chance matches expected for one family against all.';

CREATE VIEW novel_families AS
WITH described AS MATERIALIZED (
    SELECT * EXCLUDE (consensus) FROM families
),
beside AS (
    SELECT l.family, l.other_family, coalesce(o.name, o.known_name) AS known_as, sum(l.n_sequences) AS n
    FROM family_links AS l
    JOIN described AS o ON o.family = l.other_family
    WHERE l.link IN ('precedes', 'follows') AND l.other_family <> l.family
    GROUP BY 1, 2, 3
),
usual AS (
    SELECT
        family,
        count(*) AS n_neighbours,
        list_slice(list(other_family || coalesce(' (' || known_as || ')', '') ORDER BY n DESC, other_family), 1, 3) AS neighbours
    FROM beside
    GROUP BY family
),
scored AS (
    SELECT
        f.*, i.identity, u.neighbours,
        f.confidence * (1 - i.identity) * ln(1 + least(f.n_sequences, f.n_genes)) * (1 + ln(greatest(f.n_sources, u.n_neighbours)) / 2) AS promise
    FROM described AS f
    LEFT JOIN family_identities AS i ON i.family = f.family
    LEFT JOIN usual AS u ON u.family = f.family
    WHERE f.novel
)
SELECT
    row_number() OVER (ORDER BY family IN (FROM rejected_families), len(flags) > 0, promise DESC NULLS LAST, family) AS rank,
    family, label, n_domains, n_proteins, n_sources, median_length, confidence, flags,
    coalesce(neighbours, []::VARCHAR[]) AS neighbours,
    name, verdict, identity
FROM scored
ORDER BY rank;
COMMENT ON VIEW novel_families IS 'The families that the reference examined and does not explain, most promising first.';
COMMENT ON COLUMN novel_families.rank IS 'From 1. Families without flags come first, by confidence, by how many and how diverse their members are, and by their sources or neighbours. Rejected ones come last.';
COMMENT ON COLUMN novel_families.identity IS 'Estimated identity of two of its members, 0 to 1.';
COMMENT ON COLUMN novel_families.family IS 'The family''s id, as in families.';
COMMENT ON COLUMN novel_families.label IS 'A description drawn from the members'' headers, or the first member''s name when they have none.';
COMMENT ON COLUMN novel_families.n_domains IS 'Domains in the family.';
COMMENT ON COLUMN novel_families.n_proteins IS 'Proteins with at least one of them.';
COMMENT ON COLUMN novel_families.n_sources IS 'Sources among those proteins.';
COMMENT ON COLUMN novel_families.median_length IS 'Median length of the domains, in residues.';
COMMENT ON COLUMN novel_families.confidence IS 'The share of its domains that are expected to be whole, with the right ends, 0 to 1.';
COMMENT ON COLUMN novel_families.flags IS 'Any of low_complexity, coiled_coil, membrane, disordered and repeat.';
COMMENT ON COLUMN novel_families.neighbours IS 'The three families most often beside it, each with your name for it or its known name.';
COMMENT ON COLUMN novel_families.name IS 'The name that you gave it.';
COMMENT ON COLUMN novel_families.verdict IS 'Your verdict: accepted, doubtful or rejected.';

CREATE VIEW orphaned_notes AS
SELECT
    n.family, n.name, n.note, n.verdict,
    count(m.family)::INTEGER AS n_domains,
    count(DISTINCT m.protein)::INTEGER AS n_proteins,
    count(DISTINCT m.sequence_md5)::INTEGER AS n_sequences,
    count(DISTINCT m.source)::INTEGER AS n_sources,
    coalesce(floor(median(m.seq_end - m.seq_start + 1)), 0)::INTEGER AS median_length
FROM family_notes AS n
LEFT JOIN note_members AS m ON m.family = n.family
WHERE n.family NOT IN (SELECT family FROM family_summaries) AND coalesce(n.name, n.note, n.verdict) IS NOT NULL
GROUP BY n.family, n.name, n.note, n.verdict;
COMMENT ON VIEW orphaned_notes IS 'Your notes on families that an add or a rebuild dissolved. Each goes to the next family that has its members.';
COMMENT ON COLUMN orphaned_notes.family IS 'The id that the family had or, if that may mean another now, one such as EN000001.';
COMMENT ON COLUMN orphaned_notes.name IS 'The name that you gave it.';
COMMENT ON COLUMN orphaned_notes.note IS 'Your note.';
COMMENT ON COLUMN orphaned_notes.verdict IS 'Your verdict: accepted, doubtful or rejected.';
COMMENT ON COLUMN orphaned_notes.n_domains IS 'Domains that the family had.';
COMMENT ON COLUMN orphaned_notes.n_proteins IS 'Proteins with at least one of them.';
COMMENT ON COLUMN orphaned_notes.n_sequences IS 'Distinct sequences among those proteins.';
COMMENT ON COLUMN orphaned_notes.n_sources IS 'Sources among those proteins.';
COMMENT ON COLUMN orphaned_notes.median_length IS 'Median length of the domains, in residues.';

CREATE VIEW orphaned_domains AS
SELECT protein, source, seq_start, seq_end, family, residues
FROM note_members
WHERE family IN (SELECT family FROM orphaned_notes);
COMMENT ON VIEW orphaned_domains IS 'The domains that each of orphaned_notes was written about.';
COMMENT ON COLUMN orphaned_domains.protein IS 'The name that the protein had then. After a rebuild it may not be in proteins.';
COMMENT ON COLUMN orphaned_domains.source IS 'The genome or sample that the protein came from.';
COMMENT ON COLUMN orphaned_domains.seq_start IS 'First residue, counting from 1.';
COMMENT ON COLUMN orphaned_domains.seq_end IS 'Last residue, inclusive.';
COMMENT ON COLUMN orphaned_domains.family IS 'The note''s id, as in orphaned_notes.';
COMMENT ON COLUMN orphaned_domains.residues IS 'The domain''s residues.';
