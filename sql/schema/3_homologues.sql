-- Outside homologues. Their sequences and domains are stored like any others, but have no row in protein_records.

CREATE TABLE homologue_records (
    sequence_id INTEGER NOT NULL,
    homologue   VARCHAR NOT NULL,
    description VARCHAR NOT NULL
);
COMMENT ON TABLE homologue_records IS 'The sequences that build --homologues kept as evidence.';
