-- One row per domain that a pick's models accept, with every column.
SELECT * FROM voted_domains ORDER BY ALL;
