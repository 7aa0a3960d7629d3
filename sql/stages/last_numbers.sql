-- One row: the highest numbers that a family and an alternative family have ever had.
-- A library may be another database's export, whose ids are taken too.
WITH used AS (
    SELECT family FROM family_history
    UNION ALL
    SELECT family FROM alternative_records
    UNION ALL
    SELECT family FROM known_families WHERE regexp_full_match(family, 'E[VA]\d{6,9}')
)
SELECT
    coalesce(max(family[3:]::INTEGER) FILTER (family LIKE 'EV%'), 0) AS family,
    coalesce(max(family[3:]::INTEGER) FILTER (family LIKE 'EA%'), 0) AS alternative
FROM used;
