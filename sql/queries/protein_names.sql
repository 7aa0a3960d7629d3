-- One row per protein.
SELECT protein FROM proteins ORDER BY protein;
