-- The genes behind the proteins. Positions on a contig are 1-based and inclusive.

CREATE TABLE gene_records (
    source        VARCHAR NOT NULL,
    protein       VARCHAR NOT NULL,
    gene          VARCHAR,
    contig        VARCHAR,
    starts        BIGINT[],
    ends          BIGINT[],
    strands       VARCHAR[],
    phase         INTEGER,
    partial_start BOOLEAN,
    partial_end   BOOLEAN,
    other_names   VARCHAR[]
);
COMMENT ON TABLE gene_records IS 'Storage behind genes: what an annotation or a header says of a protein, once for each locus. NULL where it says nothing.';
COMMENT ON COLUMN gene_records.starts IS 'With ends and strands, the coding stretches in the order that they are read, with the stop codon.';
COMMENT ON COLUMN gene_records.phase IS 'Bases before the first residue''s codon; below 0 where that codon lacks its first bases.';
COMMENT ON COLUMN gene_records.other_names IS 'Such as its locus tag. A reference''s rows may use them.';

CREATE TABLE isoform_records (
    sequence_id INTEGER NOT NULL,
    longest_id  INTEGER NOT NULL
);
COMMENT ON TABLE isoform_records IS 'Sequences that share long identical stretches within a source, with the longest of each such set.';

CREATE TABLE fragment_records (
    sequence_id   INTEGER NOT NULL,
    partial_start BOOLEAN NOT NULL,
    partial_end   BOOLEAN NOT NULL
);
COMMENT ON TABLE fragment_records IS 'Sequences that lack an end, by their marks or by a close whole relative.';

CREATE TABLE miss_records (
    family    VARCHAR NOT NULL,
    source    VARCHAR NOT NULL,
    protein   VARCHAR NOT NULL,
    seq_start INTEGER NOT NULL,
    seq_end   INTEGER NOT NULL,
    evalue    DOUBLE NOT NULL
);
COMMENT ON TABLE miss_records IS 'Storage behind near_misses.';
