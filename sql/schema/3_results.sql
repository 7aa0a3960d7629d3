-- What a build finds. E-values are DOUBLE because FLOAT turns anything below 1e-45 into zero.

CREATE TABLE repeats (
    sequence_id INTEGER NOT NULL,
    seq_start   INTEGER NOT NULL,
    seq_end     INTEGER NOT NULL,
    unit_length INTEGER NOT NULL
);
COMMENT ON TABLE repeats IS 'Tandem repeat regions. Pairwise comparison sees only their first and last unit (step 2).';

CREATE TABLE family_records (
    family     VARCHAR NOT NULL,
    release    INTEGER NOT NULL,
    confidence FLOAT NOT NULL,
    consensus  VARCHAR NOT NULL,
    flags      VARCHAR[] NOT NULL,
    round      INTEGER NOT NULL,
    cluster_id INTEGER NOT NULL
);
COMMENT ON TABLE family_records IS 'Storage behind families. round and cluster_id name the cluster that the family grew from.';

CREATE TABLE family_models (
    family    VARCHAR NOT NULL,
    voter     INTEGER NOT NULL,
    n_seeds   INTEGER NOT NULL,
    length    INTEGER NOT NULL,
    threshold FLOAT NOT NULL,
    profile   BLOB NOT NULL
);
COMMENT ON TABLE family_models IS 'Each family''s leading model (voter 0) and its scouts, each with the bit score it asks of a hit.';

CREATE TABLE domain_records (
    sequence_id    INTEGER NOT NULL,
    seq_start      INTEGER NOT NULL,
    seq_end        INTEGER NOT NULL,
    family         VARCHAR NOT NULL,
    bit_score      FLOAT NOT NULL,
    evalue         DOUBLE NOT NULL,
    support        FLOAT NOT NULL,
    cigar          VARCHAR NOT NULL,
    resolved_start INTEGER,
    resolved_end   INTEGER,
    confidence     FLOAT,
    aligned_start  INTEGER,
    aligned_end    INTEGER,
    origin         VARCHAR
);
COMMENT ON TABLE domain_records IS 'Storage behind domains and resolved_domains.';
COMMENT ON COLUMN domain_records.cigar IS 'The alignment to the family''s consensus, such as 3D40M2I17M: M and I add up to the domain''s length, M and D to the consensus''s.';
COMMENT ON COLUMN domain_records.resolved_start IS 'Start after trimming overlaps; NULL when the domain is not part of the architecture.';
COMMENT ON COLUMN domain_records.aligned_start IS 'Start of the local alignment, which is surer than the ends added to it. NULL for a domain of format 1.';

CREATE TABLE alternative_records (
    family      VARCHAR NOT NULL,
    confidence  FLOAT NOT NULL,
    sequence_id INTEGER NOT NULL,
    seq_start   INTEGER NOT NULL,
    seq_end     INTEGER NOT NULL
);
COMMENT ON TABLE alternative_records IS 'Storage behind alternative_domains.';

CREATE TABLE link_records (
    family       VARCHAR NOT NULL,
    link         VARCHAR NOT NULL CHECK (link IN ('sub_domain_of', 'sub_family_of', 'precedes')),
    other_family VARCHAR NOT NULL,
    n_sequences  INTEGER NOT NULL
);
COMMENT ON TABLE link_records IS 'Storage behind family_links, in one direction only. Either side may be an alternative family.';

CREATE TABLE family_history (
    release      INTEGER NOT NULL,
    family       VARCHAR NOT NULL,
    event        VARCHAR NOT NULL CHECK (event IN ('created', 'merged_into', 'split_from', 'retired', 'edited')),
    other_family VARCHAR,
    edit         INTEGER,
    detail       VARCHAR
);
COMMENT ON TABLE family_history IS 'What became of each family id. Read a row as: family, event, other_family.';
COMMENT ON COLUMN family_history.edit IS 'The number in edits of the user''s action that did it; NULL for a build or an add.';
COMMENT ON COLUMN family_history.detail IS 'That action, as curate takes it.';

CREATE TABLE selectors (
    round   INTEGER NOT NULL,
    name    VARCHAR NOT NULL CHECK (name IN ('choice', 'ends', 'candidates', 'confidence')),
    fold    INTEGER NOT NULL,
    booster BLOB NOT NULL
);
COMMENT ON TABLE selectors IS 'The XGBoost model that --reference refitted, named choice, as UBJSON. Those of other names are from format 1, and are not used.';
