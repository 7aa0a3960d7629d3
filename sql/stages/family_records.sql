-- One row per stored family.
SELECT * FROM family_records ORDER BY family;
