-- One row for the build and one for each add.
SELECT * FROM releases ORDER BY release;
