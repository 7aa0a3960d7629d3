-- One row per distinct sequence.
SELECT gene_id FROM sequence_genes ORDER BY sequence_id;
