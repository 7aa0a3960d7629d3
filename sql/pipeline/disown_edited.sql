-- A table that the user has edited is no longer what its steps wrote, so those can match no step of a new build.
UPDATE fingerprints SET fingerprint = 'edited' WHERE list_has_any(writes, (SELECT list(table_name) FROM undo_records));
