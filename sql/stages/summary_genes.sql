-- One row per family and alternative family, with the number of its genes.
WITH members AS (SELECT family, sequence_id FROM domain_records UNION SELECT family, sequence_id FROM alternative_records)
SELECT m.family, count(DISTINCT (g.source, g.gene)) AS n_genes
FROM members AS m
JOIN protein_records AS p USING (sequence_id)
JOIN genes AS g ON g.source = p.source AND g.header_name = p.protein
GROUP BY m.family
ORDER BY m.family;
