-- One row per seed of the models of these rounds.
SELECT round, model_id, sequence_id, seq_start, seq_end
FROM model_seeds
WHERE round BETWEEN $first_round AND $round
ORDER BY ALL;
