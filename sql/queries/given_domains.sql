-- One row: how many domains the build took from a library or a table.
SELECT count(*) AS n FROM domains WHERE origin = 'known';
