-- Where the file came from.

CREATE TABLE meta (
    key   VARCHAR NOT NULL,
    value VARCHAR NOT NULL
);
COMMENT ON TABLE meta IS 'Facts about the file itself. application and format_version are checked on opening.';

CREATE TABLE releases (
    release           INTEGER NOT NULL,
    command           VARCHAR NOT NULL CHECK (command IN ('build', 'add')),
    everestdb_version VARCHAR NOT NULL,
    parameters        VARCHAR NOT NULL,
    started_at        TIMESTAMP NOT NULL,
    finished_at       TIMESTAMP,
    libraries         VARCHAR
);
COMMENT ON TABLE releases IS 'One row for the build (release 1) and one for each add.';
COMMENT ON COLUMN releases.parameters IS 'A JSON object: rounds, and the parameters that the user set.';
COMMENT ON COLUMN releases.libraries IS 'A JSON object: the versions of Python and of the libraries that ran. NULL before everestdb 0.3.';
COMMENT ON COLUMN releases.finished_at IS 'UTC. NULL marks an unfinished file, which no command opens.';

CREATE TABLE steps (
    release      INTEGER NOT NULL,
    position     INTEGER NOT NULL,
    round        INTEGER NOT NULL,
    stage        VARCHAR NOT NULL,
    n_rows       BIGINT NOT NULL,
    wall_seconds DOUBLE NOT NULL,
    cpu_seconds  DOUBLE NOT NULL,
    parameters   VARCHAR
);
COMMENT ON TABLE steps IS 'One row per finished run of a stage, in order of position. round is 0 outside the rounds.';
COMMENT ON COLUMN steps.parameters IS 'A JSON object: every parameter of the stage. NULL before everestdb 0.3.';
COMMENT ON COLUMN steps.cpu_seconds IS 'All threads of the building process. Time on Dask workers is not included.';

CREATE TABLE input_files (
    release   INTEGER NOT NULL,
    kind      VARCHAR NOT NULL CHECK (kind IN ('sequences', 'reference', 'homologues')),
    source    VARCHAR,
    path      VARCHAR NOT NULL,
    sha256    VARCHAR NOT NULL,
    n_records BIGINT NOT NULL
);
COMMENT ON TABLE input_files IS 'The files that each release read.';
COMMENT ON COLUMN input_files.sha256 IS 'Of the file as given, compressed or not: what sha256sum prints.';

CREATE TABLE input_issues (
    release INTEGER NOT NULL,
    source  VARCHAR NOT NULL,
    line    BIGINT,
    protein VARCHAR,
    issue   VARCHAR NOT NULL,
    action  VARCHAR NOT NULL CHECK (action IN ('kept', 'skipped')),
    detail  VARCHAR NOT NULL
);
COMMENT ON TABLE input_issues IS 'Everything odd in the input, and what was done about it.';
COMMENT ON COLUMN input_issues.issue IS 'A stable code, such as empty_sequence, internal_stop or repeated_record.';
COMMENT ON COLUMN input_issues.line IS 'The line on which the record starts.';
