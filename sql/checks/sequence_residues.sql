-- Each sequence is distinct, is as long as it says, and holds only upper-case letters and stops.
SELECT sequence_id
FROM sequences
WHERE length <> strlen(residues) OR NOT regexp_full_match(residues, '[A-Z*]+')
UNION ALL
SELECT max(sequence_id) FROM sequences GROUP BY md5_number(residues) HAVING count(*) > 1;
