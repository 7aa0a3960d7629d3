-- One row per sequence of the user's proteins: all but the outside homologues.
SELECT DISTINCT sequence_id FROM protein_records ORDER BY sequence_id;
