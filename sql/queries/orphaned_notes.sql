-- One row per note whose family is gone.
FROM orphaned_notes ORDER BY family;
