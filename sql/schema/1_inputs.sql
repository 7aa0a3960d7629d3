-- What the user gave. Coordinates everywhere are 1-based and inclusive, on the full sequence.

CREATE TABLE sequences (
    sequence_id INTEGER NOT NULL,
    release     INTEGER NOT NULL,
    length      INTEGER NOT NULL,
    residues    VARCHAR NOT NULL
);
COMMENT ON TABLE sequences IS 'Each distinct residue string once. Ids count from 0 without holes, in an order that depends on the residues alone.';

CREATE TABLE protein_records (
    release     INTEGER NOT NULL,
    source      VARCHAR NOT NULL,
    protein     VARCHAR NOT NULL,
    description VARCHAR NOT NULL,
    sequence_id INTEGER NOT NULL
);
COMMENT ON TABLE protein_records IS 'Storage behind proteins. Identical proteins share a sequence_id.';

CREATE TABLE reference_domains (
    source           VARCHAR NOT NULL,
    protein          VARCHAR NOT NULL,
    sequence_id      INTEGER NOT NULL,
    seq_start        INTEGER NOT NULL,
    seq_end          INTEGER NOT NULL,
    reference_family VARCHAR NOT NULL,
    reference_name   VARCHAR,
    clan             VARCHAR
);
COMMENT ON TABLE reference_domains IS 'Known domains given with build --reference or annotate.';
