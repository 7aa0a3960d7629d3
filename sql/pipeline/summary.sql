-- One row: the counts that a build or an add ends with.
WITH found AS (
    SELECT sequence_id, count(*) AS n_domains, sum(resolved_end - resolved_start + 1) AS n_covered
    FROM domain_records
    GROUP BY sequence_id
)
SELECT
    count(*) AS n_proteins,
    count(*) FILTER (p.release = $release) AS n_added,
    count(DISTINCT sequence_id) AS n_sequences,
    count(DISTINCT p.source) AS n_sources,
    (SELECT count(DISTINCT family) FROM domain_records) AS n_families,
    (SELECT count(DISTINCT family) FROM known_records WHERE role = 'given') AS n_known_families,
    coalesce(sum(f.n_domains), 0) AS n_domains,
    coalesce(sum(f.n_covered), 0) / sum(s.length) AS residue_coverage
FROM protein_records AS p
JOIN sequences AS s USING (sequence_id)
LEFT JOIN found AS f USING (sequence_id);
