-- One row per family, with the model that leads its vote.
SELECT family, profile, family IN (SELECT family FROM known_families) AS is_known
FROM family_records
JOIN family_models USING (family)
WHERE voter = 0
ORDER BY family;
