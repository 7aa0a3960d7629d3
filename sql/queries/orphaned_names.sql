-- One row per note whose family is gone.
SELECT family, name FROM orphaned_notes ORDER BY family;
