-- What the method knows of genes. It has no names, so that renaming proteins changes no later stage.

CREATE TABLE loci (
    source_id     INTEGER NOT NULL,
    named_id      INTEGER,
    sequence_id   INTEGER NOT NULL,
    partial_start BOOLEAN,
    partial_end   BOOLEAN
);
COMMENT ON TABLE loci IS 'Each sequence in each source, once for each gene that the input names for it (named_id), with its marks.';

CREATE TABLE sequence_genes (
    sequence_id INTEGER NOT NULL,
    gene_id     INTEGER NOT NULL
);
COMMENT ON TABLE sequence_genes IS 'Each sequence with the longest that is of its gene, named or recognised. Sequences with one gene_id are one piece of evidence.';
