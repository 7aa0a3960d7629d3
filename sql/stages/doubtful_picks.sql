-- One row per pick whose members are hardly a whole family.
SELECT pick_id AS set, n_members FROM picks WHERE family_score < $max_family_score;
