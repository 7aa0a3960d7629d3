-- A name is used once in a source, and the proteins view gives each protein a name of its own.
SELECT protein FROM protein_records GROUP BY source, protein HAVING count(*) > 1
UNION ALL
SELECT protein FROM proteins GROUP BY protein HAVING count(*) > 1;
