-- One row: the cluster that a family grew from, and the models that vote for it.
SELECT
    f.release, f.round, f.cluster_id,
    (
        SELECT coalesce(list({voter: voter, n_seeds: n_seeds, length: length, threshold: threshold} ORDER BY voter), [])
        FROM family_models
        WHERE family = $family
    ) AS models
FROM family_records AS f
WHERE f.family = $family;
