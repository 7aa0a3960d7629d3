-- One row per known domain of an earlier database, `earlier`, on each protein that has the same sequence.
SELECT p.source, p.header_name AS protein, p.sequence_id, e.* EXCLUDE (sequence_md5)
FROM proteins AS p
JOIN earlier AS e ON e.sequence_md5 = md5(p.sequence)
ORDER BY ALL;
