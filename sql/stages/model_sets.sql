-- One row per model that votes on a pick.
SELECT pick_id AS set, voter, n_seeds, length, threshold, profile FROM model_sets ORDER BY pick_id, voter;
