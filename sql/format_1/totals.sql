-- One row. Format 1 took every protein for examined, and so counted all the others as beyond the reference.
WITH unexamined AS (
    SELECT count(DISTINCT (p.source, p.protein)) AS n_proteins, coalesce(sum(resolved_end - resolved_start + 1), 0) AS n_residues
    FROM protein_records AS p
    ANTI JOIN examined_proteins AS e ON e.source = p.source AND e.header_name = p.protein
    JOIN domain_records AS d ON d.sequence_id = p.sequence_id
)
SELECT
    t.* REPLACE (
        t.n_beyond_proteins - u.n_proteins AS n_beyond_proteins,
        greatest(0, t.n_beyond_residues - u.n_residues)::BIGINT AS n_beyond_residues
    ),
    (SELECT count(*) FROM examined_proteins) AS n_examined_proteins
FROM stored AS t, unexamined AS u;
