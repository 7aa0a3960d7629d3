-- One row: counts for the whole database, and what it annotates beyond the reference.
WITH spans AS (
    SELECT p.source, p.protein, d.seq_start, d.seq_end, false AS known
    FROM domain_records AS d
    JOIN protein_records AS p USING (sequence_id)
    UNION ALL
    SELECT source, protein, seq_start, seq_end, true FROM reference_domains
),
-- Taken by start, a span adds only the residues past the furthest end before it.
reach AS (
    SELECT
        *,
        coalesce(max(seq_end) OVER earlier, 0) AS any_end,
        coalesce(max(seq_end) FILTER (known) OVER earlier, 0) AS known_end,
        coalesce(max(seq_end) FILTER (NOT known) OVER earlier, 0) AS found_end,
        min(seq_start) FILTER (known) OVER later AS next_known_start
    FROM spans
    WINDOW
        earlier AS (PARTITION BY source, protein ORDER BY seq_start, seq_end, known ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING),
        later AS (PARTITION BY source, protein ORDER BY seq_start, seq_end, known ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING)
),
annotated AS (
    SELECT
        count(*) FILTER (NOT known) AS n_found,
        count(*) FILTER (known) AS n_known,
        sum(greatest(0, seq_end - greatest(seq_start - 1, any_end))) AS any_residues,
        coalesce(sum(greatest(0, seq_end - greatest(seq_start - 1, known_end))) FILTER (known), 0) AS known_residues,
        sum(greatest(0, seq_end - greatest(seq_start - 1, found_end))) FILTER (NOT known) AS found_residues,
        bool_or(NOT known AND known_end < seq_start AND coalesce(next_known_start > seq_end, true)) AS has_new_domain,
        bool_or(is_examined) AS is_examined
    FROM reach
    LEFT JOIN (SELECT source, header_name AS protein, true AS is_examined FROM examined_proteins) USING (source, protein)
    GROUP BY source, protein
)
SELECT
    (SELECT count(DISTINCT source) FROM protein_records) AS n_sources,
    (SELECT count(*) FROM protein_records) AS n_proteins,
    (SELECT count(DISTINCT sequence_id) FROM protein_records) AS n_sequences,
    (SELECT coalesce(sum(length), 0)::BIGINT FROM protein_records JOIN sequences USING (sequence_id)) AS n_residues,
    (SELECT count(DISTINCT family) FROM domain_records) AS n_families,
    coalesce(sum(n_found), 0)::BIGINT AS n_domains,
    count(*) FILTER (n_found > 0) AS n_covered_proteins,
    coalesce(sum(found_residues), 0)::BIGINT AS n_covered_residues,
    (SELECT count(DISTINCT reference_family) FROM reference_domains) AS n_reference_families,
    coalesce(sum(n_known), 0)::BIGINT AS n_reference_domains,
    count(*) FILTER (n_known > 0) AS n_reference_proteins,
    coalesce(sum(known_residues), 0)::BIGINT AS n_reference_residues,
    count(*) FILTER (is_examined AND n_known = 0) AS n_beyond_proteins,
    count(*) FILTER (n_known > 0 AND has_new_domain) AS n_extended_proteins,
    coalesce(sum(any_residues - known_residues) FILTER (is_examined), 0)::BIGINT AS n_beyond_residues,
    (SELECT count(*) FROM examined_proteins) AS n_examined_proteins,
    (SELECT count(DISTINCT (source, gene)) FROM genes) AS n_genes
FROM annotated;
