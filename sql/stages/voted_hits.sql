-- One row per hit that the vote had from one of `leaders`. A model that has not just voted has none.
SELECT DISTINCT family, sequence_id, seq_start, seq_end, evalue
FROM leaders
JOIN model_sets USING (profile)
JOIN leader_hits USING (pick_id)
WHERE voter = 0 AND evalue <= $max_evalue;
