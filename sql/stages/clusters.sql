-- One row per cluster of this round, children before parents.
SELECT coalesce(parent_id, -1) AS parent_id, first_leaf, n_leaves, similarity
FROM clusters
WHERE round = $round
ORDER BY cluster_id;
