-- One row per stored domain, with every column.
SELECT * FROM domain_records ORDER BY ALL;
