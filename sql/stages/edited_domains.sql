-- One row per domain of a family that the user has edited.
SELECT family, sequence_id, seq_start, seq_end
FROM domain_records
WHERE family IN (SELECT family FROM family_history WHERE event = 'edited')
ORDER BY ALL;
