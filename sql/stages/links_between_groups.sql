-- One row per pair of groups that hold segments of one origin. `grouped` has the segments.
-- Each is linked to those some places on, by strength: all pairs in a small origin, and a well-connected sample in
-- a large one. A link has the weight of its weaker end.
WITH links AS (
    SELECT
        group_id AS one,
        weight,
        unnest([
            lead(group_id, 1) OVER up, lead(group_id, 2) OVER up, lead(group_id, 3) OVER up, lead(group_id, 4) OVER up,
            lead(group_id, 5) OVER up, lead(group_id, 6) OVER up, lead(group_id, 7) OVER up, lead(group_id, 9) OVER up,
            lead(group_id, 13) OVER up, lead(group_id, 21) OVER up, lead(group_id, 47) OVER up,
            lead(group_id, 131) OVER up, lead(group_id, 523) OVER up
        ]) AS other
    FROM grouped
    WINDOW up AS (PARTITION BY origin_id ORDER BY strength, group_id)
)
SELECT least(one, other) AS group_id, greatest(one, other) AS other_id, sum(weight) / ($full_weight + 1) AS weight
FROM links
WHERE one <> other
GROUP BY group_id, other_id
ORDER BY group_id, other_id;
