-- One row per candidate of any round so far.
SELECT round, model_id, first_column, last_column, first_member, n_members, n_sure, score, seed_score
FROM candidates
ORDER BY round, first_member, n_members;
