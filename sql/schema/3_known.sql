-- What a database keeps of the libraries and known domains that it was given.

CREATE TABLE libraries (
    path     VARCHAR NOT NULL,
    sha256   VARCHAR NOT NULL,
    clans    VARCHAR NOT NULL,
    is_drawn BOOLEAN NOT NULL
);
COMMENT ON TABLE libraries IS 'The HMMER libraries that add applies to new proteins: those that the build drew, and those in annotation_file.';
COMMENT ON COLUMN libraries.clans IS 'A JSON object with the clan of each family that has one.';

CREATE TABLE known_families (
    family VARCHAR NOT NULL,
    name   VARCHAR,
    label  VARCHAR,
    clan   VARCHAR
);
COMMENT ON TABLE known_families IS 'Every family of the library or table that the build started from. Those with a domain are in families too.';

CREATE TABLE known_records (
    sequence_id INTEGER NOT NULL,
    seq_start   INTEGER NOT NULL,
    seq_end     INTEGER NOT NULL,
    family      VARCHAR NOT NULL,
    role        VARCHAR NOT NULL CHECK (role IN ('given', 'missed_member', 'rest')),
    bit_score   FLOAT,
    evalue      DOUBLE
);
COMMENT ON TABLE known_records IS 'The stretches that belong to known families, which discovery leaves alone. Only a library''s have scores here.';

CREATE TABLE relation_records (
    family       VARCHAR NOT NULL,
    other_family VARCHAR NOT NULL,
    evalue       DOUBLE NOT NULL,
    shared       FLOAT NOT NULL
);
COMMENT ON TABLE relation_records IS 'Storage behind the related_to of family_links, in one direction only.';
COMMENT ON COLUMN relation_records.shared IS 'Share of the shorter profile that is aligned.';

CREATE TABLE relative_records (
    family       VARCHAR NOT NULL,
    sha256       VARCHAR NOT NULL,
    known_family VARCHAR NOT NULL,
    known_name   VARCHAR NOT NULL,
    evalue       DOUBLE NOT NULL,
    shared       FLOAT NOT NULL
);
COMMENT ON TABLE relative_records IS 'Storage behind known_relatives: the models of each library that a family resembles.';

CREATE TABLE family_clans (
    family VARCHAR NOT NULL,
    clan   VARCHAR NOT NULL
);
COMMENT ON TABLE family_clans IS 'The clan of each discovered family that is closely related to another.';
