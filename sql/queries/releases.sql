-- One row for the build and one for each add.
SELECT *, release = 1 AND EXISTS (FROM selectors) AS trained FROM releases ORDER BY release;
