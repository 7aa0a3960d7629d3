-- One row of counts for the whole database.
SELECT *, (SELECT count(*) FROM families WHERE novel) AS n_novel_families FROM totals;
