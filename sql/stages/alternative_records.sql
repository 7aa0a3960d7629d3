-- One row per stored member of an alternative family.
SELECT * FROM alternative_records ORDER BY ALL;
