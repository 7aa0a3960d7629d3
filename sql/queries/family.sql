-- The family, alternative family or orphaned note with this id or else this user's name, or else the family that
-- best matches this reference family.
WITH all_kinds AS (
    SELECT *, false AS alternative, false AS orphaned FROM families
    UNION ALL BY NAME
    SELECT *, true AS alternative, false AS orphaned FROM alternative_families
    UNION ALL BY NAME
    SELECT *, 'a note whose family is gone' AS label, 0::FLOAT AS confidence, true AS alternative, true AS orphaned FROM orphaned_notes
)
SELECT * REPLACE (coalesce(flags, []) AS flags, coalesce(consensus, '') AS consensus)
FROM all_kinds
WHERE lower($key) IN (lower(family), lower(name), lower(known_name), lower(reference_family), lower(reference_name))
ORDER BY
    family = $key DESC,
    lower(family) = lower($key) DESC,
    lower(name) IS NOT DISTINCT FROM lower($key) DESC,
    alternative,
    lower(known_name) IS NOT DISTINCT FROM lower($key) DESC,
    reference_score DESC,
    family
LIMIT 1;
