-- Only a build that starts from known domains fills this.

CREATE TABLE known_models (
    family    VARCHAR NOT NULL,
    n_seeds   INTEGER NOT NULL,
    length    INTEGER NOT NULL,
    threshold FLOAT NOT NULL,
    profile   BLOB NOT NULL
);
COMMENT ON TABLE known_models IS 'A model of the given domains of each known family.';
