-- One row per family that has a model, with a checksum of that.
SELECT family, length AS n_columns, n_domains, hash(profile) AS model
FROM family_models
JOIN family_summaries USING (family)
WHERE voter = 0
ORDER BY family;
