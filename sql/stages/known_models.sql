-- One row per known family that has a domain.
SELECT *, 0 AS voter FROM known_models ORDER BY family;
