-- One row per source.
SELECT source, count(*) AS n_proteins FROM protein_records GROUP BY source ORDER BY source;
