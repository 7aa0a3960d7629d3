-- Public views of genes. Every computed column has an alias, which DuckDB 1.2 needs.

CREATE VIEW genes AS
WITH loci AS (
    SELECT
        p.source, p.protein, p.sequence_id, g.gene, g.contig, g.starts, g.ends, g.strands, g.partial_start, g.partial_end,
        -- Identical proteins are genes of their own, unless they are called isoforms.
        coalesce(i.longest_id, CASE WHEN p.description LIKE '%isoform%' THEN p.sequence_id END) AS isoform_set
    FROM protein_records AS p
    LEFT JOIN gene_records AS g ON g.source = p.source AND g.protein = p.protein
    LEFT JOIN isoform_records AS i ON i.sequence_id = p.sequence_id
),
recognised AS (
    SELECT source, isoform_set, coalesce(min(gene), min(protein)) AS gene
    FROM loci
    WHERE isoform_set IS NOT NULL
    GROUP BY source, isoform_set
)
SELECT
    coalesce(q.qualified, l.protein) AS protein,
    l.source,
    coalesce(l.gene, r.gene, l.protein) AS gene,
    l.contig,
    list_min(l.starts) AS gene_start,
    list_max(l.ends) AS gene_end,
    l.strands[1] AS strand,
    len(l.starts) AS n_exons,
    coalesce(l.partial_start, f.partial_start, false) AS partial_start,
    coalesce(l.partial_end, f.partial_end, false) AS partial_end,
    l.protein AS header_name
FROM loci AS l
LEFT JOIN recognised AS r ON r.source = l.source AND r.isoform_set = l.isoform_set
LEFT JOIN fragment_records AS f ON f.sequence_id = l.sequence_id
LEFT JOIN qualified_names AS q ON q.source = l.source AND q.protein = l.protein;
COMMENT ON VIEW genes IS 'One row per protein, and one more for each further locus that encodes it. Count genes as count(DISTINCT (source, gene)).';
COMMENT ON COLUMN genes.protein IS 'The protein''s name, as in proteins.';
COMMENT ON COLUMN genes.source IS 'The genome or sample that the protein came from.';
COMMENT ON COLUMN genes.gene IS 'Its gene''s name in the annotation or the header; else the name of its first isoform, or its own. Unique only within a source.';
COMMENT ON COLUMN genes.contig IS 'The chromosome or contig; NULL, like the next four columns, when no position is known.';
COMMENT ON COLUMN genes.gene_start IS 'Lowest coding base of this protein, counting from 1. The stop codon is included.';
COMMENT ON COLUMN genes.gene_end IS 'Highest coding base, inclusive.';
COMMENT ON COLUMN genes.strand IS '+ or -.';
COMMENT ON COLUMN genes.n_exons IS 'Number of coding stretches.';
COMMENT ON COLUMN genes.partial_start IS 'True when the protein lacks its N terminus, by its marks or by a close whole relative.';
COMMENT ON COLUMN genes.partial_end IS 'The same for its C terminus.';
COMMENT ON COLUMN genes.header_name IS 'The first word of the protein''s header, as in proteins.';

CREATE VIEW family_neighbours AS
WITH placed AS (
    SELECT
        source, g.contig, p.sequence_id, g.strands[1] AS strand, list_min(g.starts) AS gene_start,
        coalesce(g.gene, protein || ' ' || g.starts[1]) AS gene
    FROM gene_records AS g
    JOIN protein_records AS p USING (source, protein)
    WHERE g.contig IS NOT NULL
),
in_order AS (
    SELECT
        source, contig, gene, min(strand) AS strand,
        row_number() OVER (PARTITION BY source, contig ORDER BY min(gene_start), gene) AS place
    FROM placed
    GROUP BY source, contig, gene
),
carriers AS (
    SELECT DISTINCT d.family, source, contig, o.place, o.strand
    FROM in_order AS o
    JOIN placed AS p USING (source, contig, gene)
    JOIN domain_records AS d USING (sequence_id)
    WHERE d.resolved_start IS NOT NULL AND d.family NOT IN (FROM rejected_families)
),
nearest AS (
    SELECT
        a.family, b.family AS neighbour, a.source,
        arg_min(CASE a.strand WHEN '+' THEN s.step ELSE -s.step END, abs(s.step + 0.1)) AS genes_away,
        arg_min(a.strand = b.strand, abs(s.step + 0.1)) AS same_strand
    FROM carriers AS a
    CROSS JOIN (SELECT unnest([-3, -2, -1, 1, 2, 3]) AS step) AS s
    JOIN carriers AS b ON b.source = a.source AND b.contig = a.contig AND b.place = a.place + s.step
    WHERE b.family <> a.family
    GROUP BY a.family, b.family, a.source, a.contig, a.place
),
spread AS (SELECT family, count(DISTINCT source) AS n_placed FROM carriers GROUP BY family)
SELECT
    family, neighbour,
    count(DISTINCT source) AS n_sources,
    count(*) AS n_genes,
    count(DISTINCT source) / min(n_placed) AS share,
    quantile_disc(genes_away, 0.5) AS median_offset,
    avg(same_strand::INTEGER) AS same_strand
FROM nearest
JOIN spread USING (family)
GROUP BY family, neighbour
HAVING count(*) >= 2;
COMMENT ON VIEW family_neighbours IS 'For each family, the families found more than once within three genes of it. Empty when no gene positions are known.';
COMMENT ON COLUMN family_neighbours.family IS 'The family''s id, as in families.';
COMMENT ON COLUMN family_neighbours.neighbour IS 'A family with a resolved domain in a gene nearby.';
COMMENT ON COLUMN family_neighbours.n_sources IS 'Number of genomes or samples in which the two are neighbours.';
COMMENT ON COLUMN family_neighbours.n_genes IS 'Number of the family''s genes that have this neighbour.';
COMMENT ON COLUMN family_neighbours.share IS 'n_sources as a share of the sources in which the family has a gene with a position, 0 to 1.';
COMMENT ON COLUMN family_neighbours.median_offset IS 'How many genes away the nearest such neighbour usually is: below 0 upstream, above 0 downstream.';
COMMENT ON COLUMN family_neighbours.same_strand IS 'Share of n_genes whose nearest such neighbour is on the same strand, 0 to 1.';

CREATE VIEW near_misses AS
WITH present AS (SELECT DISTINCT family, source FROM domain_records JOIN protein_records USING (sequence_id))
SELECT
    m.family, m.source, p.protein, m.seq_start, m.seq_end, m.evalue,
    arg_max(d.family, least(d.seq_end, m.seq_end) - greatest(d.seq_start, m.seq_start)) AS taken_by
FROM miss_records AS m
JOIN proteins AS p ON p.source = m.source AND p.header_name = m.protein
LEFT JOIN domain_records AS d ON d.sequence_id = p.sequence_id AND (m.seq_start + m.seq_end) / 2 BETWEEN d.seq_start AND d.seq_end
WHERE m.family IN (SELECT family FROM present)
    AND NOT EXISTS (SELECT 1 FROM present AS e WHERE e.family = m.family AND e.source = m.source)
GROUP BY m.family, m.source, p.protein, m.seq_start, m.seq_end, m.evalue;
COMMENT ON VIEW near_misses IS 'One row per family and source that has no domain of it, but a match to its model. Such an absence is not sure.';
COMMENT ON COLUMN near_misses.family IS 'The family''s id, as in families.';
COMMENT ON COLUMN near_misses.source IS 'The genome or sample that lacks it.';
COMMENT ON COLUMN near_misses.protein IS 'The protein with that source''s best match, named as in proteins.';
COMMENT ON COLUMN near_misses.seq_start IS 'First residue of the match, counting from 1.';
COMMENT ON COLUMN near_misses.seq_end IS 'Last residue, inclusive.';
COMMENT ON COLUMN near_misses.evalue IS 'Expected number of chance matches that score as well, in all sources together.';
COMMENT ON COLUMN near_misses.taken_by IS 'The family that won this stretch. NULL when none has it, and the match was too weak.';
