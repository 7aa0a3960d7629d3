-- One row of counts for the whole database.
SELECT * REPLACE (coalesce(n_genes, n_proteins) AS n_genes)
FROM totals, (
    SELECT count(*) FILTER (novel) AS n_novel_families, count(*) FILTER (novel IS NULL) AS n_unexamined_families
    FROM families
);
