-- One row per protein and locus that an earlier release holds.
SELECT source, g.gene, p.sequence_id, g.partial_start, g.partial_end
FROM protein_records AS p
LEFT JOIN gene_records AS g USING (source, protein)
ORDER BY ALL;
