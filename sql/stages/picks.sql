-- One row per pick.
SELECT pick_id, round, model_id AS cluster_id, confidence, is_alternative FROM picks ORDER BY pick_id;
