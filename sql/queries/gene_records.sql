-- One row per protein and locus of which the input said anything, under the name that its header gave.
SELECT * FROM gene_records ORDER BY source, protein, contig, starts;
