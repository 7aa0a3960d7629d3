-- The stretches of a sequence that are something other than a domain.

CREATE TABLE region_records (
    sequence_id INTEGER NOT NULL,
    seq_start   INTEGER NOT NULL,
    seq_end     INTEGER NOT NULL,
    kind        VARCHAR NOT NULL
);
COMMENT ON TABLE region_records IS 'Signal peptides, membrane helices, coiled coils, low complexity, disorder and linkers.';
