-- One row per distinct sequence: its gene, and which of its ends are not the protein's.
SELECT gene_id, coalesce(partial_start, false) AS partial_start, coalesce(partial_end, false) AS partial_end
FROM sequence_genes
LEFT JOIN fragment_records USING (sequence_id)
ORDER BY sequence_id;
