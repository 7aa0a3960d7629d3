-- What the user did to the families with curate.

CREATE TABLE edits (
    edit      INTEGER NOT NULL,
    release   INTEGER NOT NULL,
    action    VARCHAR NOT NULL CHECK (action IN ('note', 'join', 'merge', 'cut', 'ends', 'drop')),
    arguments VARCHAR NOT NULL
);
COMMENT ON TABLE edits IS 'Each action of curate that was not undone, numbered from 1, with the release that it followed.';
COMMENT ON COLUMN edits.arguments IS 'As the command takes them, with families by their ids. A note has only its family.';

CREATE TABLE undo_records (
    edit       INTEGER NOT NULL,
    table_name VARCHAR NOT NULL,
    removed    BLOB NOT NULL,
    added      BLOB NOT NULL
);
COMMENT ON TABLE undo_records IS 'The rows that each edit since the last build or add took from a table and gave to it, as Parquet.';

CREATE TABLE dropped_members (
    family      VARCHAR NOT NULL,
    sequence_id INTEGER NOT NULL,
    seq_start   INTEGER NOT NULL,
    seq_end     INTEGER NOT NULL
);
COMMENT ON TABLE dropped_members IS 'Stretches that the user took from a family, and that later edits must not give back.';

CREATE VIEW rejected_families AS
SELECT family FROM family_notes WHERE verdict = 'rejected';
COMMENT ON VIEW rejected_families IS 'The families that you rejected. They stay in families and domains, but are in no architecture, scan or export.';
COMMENT ON COLUMN rejected_families.family IS 'The family''s id.';
