-- What the summarise stage works out once, so that every list and page opens at once.

CREATE TABLE qualified_names (
    source    VARCHAR NOT NULL,
    protein   VARCHAR NOT NULL,
    qualified VARCHAR NOT NULL
);
COMMENT ON TABLE qualified_names IS 'The name shown for each protein whose own name is used by more than one source.';

CREATE TABLE family_summaries (
    family        VARCHAR NOT NULL,
    label         VARCHAR NOT NULL,
    n_domains     INTEGER NOT NULL,
    n_proteins    INTEGER NOT NULL,
    n_sequences   INTEGER NOT NULL,
    n_sources     INTEGER NOT NULL,
    median_length INTEGER NOT NULL,
    n_genes       INTEGER
);
COMMENT ON TABLE family_summaries IS 'The label and counts of each family and alternative family.';

CREATE TABLE reference_matches (
    family           VARCHAR NOT NULL,
    reference_family VARCHAR,
    reference_name   VARCHAR,
    selectivity      DOUBLE,
    sensitivity      DOUBLE,
    score            DOUBLE
);
COMMENT ON TABLE reference_matches IS 'Each family''s best match among the known domains. Empty when there are none.';

CREATE TABLE family_novelty (
    family         VARCHAR NOT NULL,
    n_examined     INTEGER NOT NULL,
    known_share    DOUBLE NOT NULL,
    known_coverage DOUBLE NOT NULL,
    novel          BOOLEAN,
    known_name     VARCHAR
);
COMMENT ON TABLE family_novelty IS 'How much the reference explains of each family that has a domain on an examined protein.';

CREATE TABLE family_identities (
    family   VARCHAR NOT NULL,
    identity FLOAT
);
COMMENT ON TABLE family_identities IS 'How alike the members of each novel family are.';

CREATE TABLE totals (
    n_sources            BIGINT NOT NULL,
    n_proteins           BIGINT NOT NULL,
    n_sequences          BIGINT NOT NULL,
    n_residues           BIGINT NOT NULL,
    n_families           BIGINT NOT NULL,
    n_domains            BIGINT NOT NULL,
    n_covered_proteins   BIGINT NOT NULL,
    n_covered_residues   BIGINT NOT NULL,
    n_reference_families BIGINT NOT NULL,
    n_reference_domains  BIGINT NOT NULL,
    n_reference_proteins BIGINT NOT NULL,
    n_reference_residues BIGINT NOT NULL,
    n_beyond_proteins    BIGINT NOT NULL,
    n_extended_proteins  BIGINT NOT NULL,
    n_beyond_residues    BIGINT NOT NULL,
    n_examined_proteins  BIGINT,
    n_genes              BIGINT
);
COMMENT ON TABLE totals IS 'One row of counts for the whole database.';
COMMENT ON COLUMN totals.n_beyond_proteins IS 'Examined proteins with a domain and no known domain.';
COMMENT ON COLUMN totals.n_extended_proteins IS 'Proteins with a known domain, and a domain that touches none.';
COMMENT ON COLUMN totals.n_beyond_residues IS 'Residues of examined proteins inside a domain and outside every known domain.';

CREATE TABLE annotation_file (
    path   VARCHAR NOT NULL,
    sha256 VARCHAR NOT NULL
);
COMMENT ON TABLE annotation_file IS 'The tables that annotate attached. A reference that trained the selector is in input_files.';

CREATE TABLE unexamined_sequences (
    sequence_id INTEGER NOT NULL
);
COMMENT ON TABLE unexamined_sequences IS 'Sequences that were new to the reference when a rebuild took it over.';

CREATE TABLE family_notes (
    family  VARCHAR PRIMARY KEY,
    name    VARCHAR,
    note    VARCHAR,
    verdict VARCHAR CHECK (verdict IN ('accepted', 'doubtful', 'rejected'))
);
COMMENT ON TABLE family_notes IS 'What the user wrote about a family. A row whose family does not exist is an orphaned note.';

CREATE TABLE note_members (
    family         VARCHAR NOT NULL,
    protein        VARCHAR NOT NULL,
    source         VARCHAR NOT NULL,
    header_name    VARCHAR NOT NULL,
    description    VARCHAR NOT NULL,
    protein_length INTEGER NOT NULL,
    seq_start      INTEGER NOT NULL,
    seq_end        INTEGER NOT NULL,
    residues       VARCHAR NOT NULL,
    sequence_md5   VARCHAR NOT NULL
);
COMMENT ON TABLE note_members IS 'Storage behind orphaned_domains. After a rebuild, the proteins may no longer be in the database.';

CREATE TABLE note_moves (
    release        INTEGER NOT NULL,
    name           VARCHAR,
    earlier_family VARCHAR NOT NULL,
    family         VARCHAR NOT NULL,
    orphaned       BOOLEAN NOT NULL
);
COMMENT ON TABLE note_moves IS 'Where each add, or the rebuild that made this file, left each note.';
