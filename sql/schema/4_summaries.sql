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
    median_length INTEGER NOT NULL
);
COMMENT ON TABLE family_summaries IS 'The label and counts of each family and alternative family.';

CREATE TABLE reference_matches (
    family           VARCHAR NOT NULL,
    known_share      DOUBLE NOT NULL,
    reference_family VARCHAR,
    reference_name   VARCHAR,
    selectivity      DOUBLE,
    sensitivity      DOUBLE,
    score            DOUBLE
);
COMMENT ON TABLE reference_matches IS 'Each family''s best match among the known domains. Empty when there are none.';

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
    n_beyond_residues    BIGINT NOT NULL
);
COMMENT ON TABLE totals IS 'One row of counts for the whole database.';
COMMENT ON COLUMN totals.n_beyond_proteins IS 'Proteins with a domain and no known domain.';
COMMENT ON COLUMN totals.n_extended_proteins IS 'Proteins with a known domain, and a domain that touches none.';
COMMENT ON COLUMN totals.n_beyond_residues IS 'Residues inside a domain and outside every known domain.';

CREATE TABLE annotation_file (
    path   VARCHAR NOT NULL,
    sha256 VARCHAR NOT NULL
);
COMMENT ON TABLE annotation_file IS 'The table that annotate last attached. A reference that trained the selector is in input_files.';

CREATE TABLE family_notes (
    family  VARCHAR PRIMARY KEY,
    name    VARCHAR,
    note    VARCHAR,
    verdict VARCHAR CHECK (verdict IN ('accepted', 'doubtful', 'rejected'))
);
COMMENT ON TABLE family_notes IS 'What the user wrote about a family. No stage changes it.';
