-- The method's intermediates, from the latest build or add. No result depends on keeping them.
-- Ids are unique within a round, so join on (round, id).

CREATE TABLE fingerprints (
    position    INTEGER NOT NULL,
    round       INTEGER NOT NULL,
    fingerprint VARCHAR NOT NULL,
    writes      VARCHAR[] NOT NULL
);
COMMENT ON TABLE fingerprints IS 'For each step begun, a checksum of its code, parameters and inputs, and the tables that it writes.';

CREATE TABLE representatives (
    sequence_id       INTEGER NOT NULL,
    representative_id INTEGER NOT NULL
);
COMMENT ON TABLE representatives IS 'The near-identical sequence that stands for each sequence during the rounds (step 1).';

CREATE TABLE segments (
    round       INTEGER NOT NULL,
    origin_id   BIGINT NOT NULL,
    sequence_id INTEGER NOT NULL,
    seq_start   INTEGER NOT NULL,
    seq_end     INTEGER NOT NULL,
    strength    FLOAT NOT NULL
);
COMMENT ON TABLE segments IS 'Stretches that recur. Round 0 has those of pairwise alignments (step 3), later rounds those of models (step 8).';
COMMENT ON COLUMN segments.origin_id IS 'Segments of one origin are alike: the two sides of an alignment, the units of a repeat, or the members of a candidate.';
COMMENT ON COLUMN segments.strength IS 'Bits above what chance gives once: minus the base-2 logarithm of the E-value.';

CREATE TABLE groups (
    round       INTEGER NOT NULL,
    group_id    INTEGER NOT NULL,
    sequence_id INTEGER NOT NULL,
    seq_start   INTEGER NOT NULL,
    seq_end     INTEGER NOT NULL,
    n_segments  INTEGER NOT NULL,
    depth       INTEGER NOT NULL
);
COMMENT ON TABLE groups IS 'Putative domains: segments of the round before that overlap on one sequence (step 4).';
COMMENT ON COLUMN groups.depth IS 'The number of segments, of any group, over its least covered part.';

CREATE TABLE group_links (
    round    INTEGER NOT NULL,
    group_id INTEGER NOT NULL,
    other_id INTEGER NOT NULL,
    weight   FLOAT NOT NULL
);
COMMENT ON TABLE group_links IS 'The sparse similarity graph over groups, each edge once.';

CREATE TABLE clusters (
    round      INTEGER NOT NULL,
    cluster_id INTEGER NOT NULL,
    parent_id  INTEGER,
    first_leaf INTEGER NOT NULL,
    n_leaves   INTEGER NOT NULL,
    similarity FLOAT
);
COMMENT ON TABLE clusters IS 'The average-linkage forest over groups (step 5). A leaf''s cluster_id is its group_id.';
COMMENT ON COLUMN clusters.first_leaf IS 'Its members are the n_leaves leaves from this place on, in the order of the leaves'' own first_leaf.';
COMMENT ON COLUMN clusters.similarity IS 'Average similarity between its two children; NULL for a leaf.';

CREATE TABLE model_seeds (
    round       INTEGER NOT NULL,
    model_id    INTEGER NOT NULL,
    sequence_id INTEGER NOT NULL,
    seq_start   INTEGER NOT NULL,
    seq_end     INTEGER NOT NULL
);
COMMENT ON TABLE model_seeds IS 'The domains of each picked cluster (step 6); model_id is its cluster_id. Nothing outside them feeds the model.';

CREATE TABLE models (
    round    INTEGER NOT NULL,
    model_id INTEGER NOT NULL,
    n_seeds  INTEGER NOT NULL,
    length   INTEGER NOT NULL,
    profile  BLOB NOT NULL
);
COMMENT ON TABLE models IS 'A profile for each picked cluster (step 7): 32 signed bytes a column, in quarter bits.';

CREATE TABLE hits (
    round        INTEGER NOT NULL,
    model_id     INTEGER NOT NULL,
    sequence_id  INTEGER NOT NULL,
    seq_start    INTEGER NOT NULL,
    seq_end      INTEGER NOT NULL,
    first_column INTEGER NOT NULL,
    last_column  INTEGER NOT NULL,
    bit_score    FLOAT NOT NULL,
    strength     FLOAT NOT NULL,
    path         SMALLINT[] NOT NULL
);
COMMENT ON TABLE hits IS 'Local alignments of each model with the representatives (step 8).';
COMMENT ON COLUMN hits.path IS 'Run lengths: matches, a gap, matches, and so on. A positive gap inserts residues, a negative one deletes columns.';

CREATE TABLE candidates (
    round          INTEGER NOT NULL,
    model_id       INTEGER NOT NULL,
    first_column   INTEGER NOT NULL,
    last_column    INTEGER NOT NULL,
    first_member   BIGINT NOT NULL,
    n_members      INTEGER NOT NULL,
    score          FLOAT NOT NULL,
    family_score   FLOAT NOT NULL,
    seed_score     FLOAT NOT NULL,
    n_sure         INTEGER NOT NULL,
    n_units        INTEGER NOT NULL,
    is_cut_short   BOOLEAN NOT NULL,
    prior          FLOAT NOT NULL,
    least_unbroken FLOAT NOT NULL,
    inside         FLOAT NOT NULL,
    diversity      FLOAT NOT NULL,
    mean_cover     FLOAT NOT NULL,
    sequences_each FLOAT NOT NULL
);
COMMENT ON TABLE candidates IS 'Possible families: a range of a model''s columns, and the n_members rows of candidate_members from first_member on. The columns after the scores are traits that pick weighs.';
COMMENT ON COLUMN candidates.score IS 'The selector''s estimate of the share of its members that are whole domains.';
COMMENT ON COLUMN candidates.family_score IS 'Its estimate that they are all of one family, and nothing else.';
COMMENT ON COLUMN candidates.seed_score IS 'Its estimate that they would seed a good model.';
COMMENT ON COLUMN candidates.n_sure IS 'Significant hits over the range. A candidate with fewer members is a subfamily.';
COMMENT ON COLUMN candidates.n_units IS 'More than 1 when its members come from every unit of a repeat in the model. The range is then the middle unit.';

CREATE TABLE candidate_members (
    round       INTEGER NOT NULL,
    member_id   BIGINT NOT NULL,
    sequence_id INTEGER NOT NULL,
    seq_start   INTEGER NOT NULL,
    seq_end     INTEGER NOT NULL,
    strength    FLOAT NOT NULL
);
COMMENT ON TABLE candidate_members IS 'Each range''s members, strongest first.';

CREATE TABLE refitted_scores (
    position     INTEGER NOT NULL,
    score        FLOAT NOT NULL,
    family_score FLOAT NOT NULL
);
COMMENT ON TABLE refitted_scores IS 'With --reference: each candidate that pick hears, in order, as scored by models that did not see its clan.';

CREATE TABLE picks (
    pick_id        INTEGER NOT NULL,
    round          INTEGER NOT NULL,
    model_id       INTEGER NOT NULL,
    first_column   INTEGER NOT NULL,
    last_column    INTEGER NOT NULL,
    n_units        INTEGER NOT NULL,
    n_members      INTEGER NOT NULL,
    score          FLOAT NOT NULL,
    family_score   FLOAT NOT NULL,
    confidence     FLOAT NOT NULL,
    is_alternative BOOLEAN NOT NULL
);
COMMENT ON TABLE picks IS 'The candidates chosen to be families, with their scores among their rivals (step 9).';

CREATE TABLE pick_members (
    pick_id     INTEGER NOT NULL,
    sequence_id INTEGER NOT NULL,
    seq_start   INTEGER NOT NULL,
    seq_end     INTEGER NOT NULL
);
COMMENT ON TABLE pick_members IS 'The stretches that each pick''s leading model is built from.';

CREATE TABLE model_sets (
    pick_id   INTEGER NOT NULL,
    voter     INTEGER NOT NULL,
    n_seeds   INTEGER NOT NULL,
    length    INTEGER NOT NULL,
    threshold FLOAT NOT NULL,
    profile   BLOB NOT NULL
);
COMMENT ON TABLE model_sets IS 'Each pick''s leading model (voter 0) and its scouts (step 9).';

CREATE TABLE voted_domains (
    pick_id       INTEGER NOT NULL,
    sequence_id   INTEGER NOT NULL,
    seq_start     INTEGER NOT NULL,
    seq_end       INTEGER NOT NULL,
    aligned_start INTEGER,
    aligned_end   INTEGER,
    bit_score     FLOAT NOT NULL,
    evalue        DOUBLE NOT NULL,
    support       FLOAT NOT NULL,
    cigar         VARCHAR NOT NULL
);
COMMENT ON TABLE voted_domains IS 'Domains that a set of models accepts (step 10), before families compete for a stretch.';

CREATE TABLE leader_hits (
    pick_id     INTEGER NOT NULL,
    sequence_id INTEGER NOT NULL,
    seq_start   INTEGER NOT NULL,
    seq_end     INTEGER NOT NULL,
    evalue      DOUBLE NOT NULL
);
COMMENT ON TABLE leader_hits IS 'All that the leading models found in the vote, however weak. The near misses are among them.';
