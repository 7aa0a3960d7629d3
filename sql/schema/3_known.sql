-- What a database keeps of the libraries and known domains that it was given.

CREATE TABLE libraries (
    path     VARCHAR NOT NULL,
    sha256   VARCHAR NOT NULL,
    clans    VARCHAR NOT NULL,
    is_drawn BOOLEAN NOT NULL
);
COMMENT ON TABLE libraries IS 'The HMMER libraries that add applies to new proteins: those that the build drew, and those in annotation_file.';
COMMENT ON COLUMN libraries.clans IS 'A JSON object with the clan of each family that has one.';
