-- One row per family that is drawn near another: those next to it, and those next but one. The most crowded come first.
WITH following AS (
    SELECT DISTINCT family, lead(family) OVER along AS next, lead(family, 2) OVER along AS next_but_one
    FROM domain_records
    WHERE resolved_start IS NOT NULL
    WINDOW along AS (PARTITION BY sequence_id ORDER BY resolved_start)
),
pairs AS (
    SELECT family, unnest([next, next_but_one]) AS other, unnest([true, false]) AS touch FROM following
),
both_ways AS (
    SELECT family, other, touch FROM pairs WHERE family <> other
    UNION
    SELECT other, family, touch FROM pairs WHERE family <> other
)
SELECT family, coalesce(list(other) FILTER (touch), []) AS adjacent, coalesce(list(other) FILTER (NOT touch), []) AS nearby
FROM both_ways
GROUP BY family
ORDER BY len(adjacent) DESC, family;
