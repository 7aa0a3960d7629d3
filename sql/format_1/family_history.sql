-- One row per event. Alternative families went without a record, which one with a note needs to keep its id.
FROM stored
UNION ALL
SELECT (SELECT max(release) FROM releases), family, 'retired', NULL
FROM family_notes
WHERE family LIKE 'EA%' AND family NOT IN (SELECT family FROM alternative_records);
