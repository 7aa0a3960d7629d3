-- One row per event. Alternative families went without a record, which one with a note needs to keep its id.
FROM stored
UNION ALL BY NAME
SELECT (SELECT max(release) FROM releases) AS release, family, 'retired' AS event
FROM family_notes
WHERE family LIKE 'EA%' AND family NOT IN (SELECT family FROM alternative_records);
