-- The family or alternative family with this id or else this user's name, or else the one that best matches this
-- reference family.
WITH both_levels AS (
    SELECT *, false AS alternative FROM families
    UNION ALL BY NAME
    SELECT *, true AS alternative, []::VARCHAR[] AS flags, '' AS consensus FROM alternative_families
)
SELECT *
FROM both_levels
WHERE lower($key) IN (lower(family), lower(name), lower(reference_family), lower(reference_name))
ORDER BY family = upper($key) DESC, lower(name) = lower($key) DESC NULLS LAST, alternative, reference_score DESC, family
LIMIT 1;
