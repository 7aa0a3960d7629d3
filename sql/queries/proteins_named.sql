-- Those of these names that a protein has exactly.
SELECT protein FROM proteins WHERE protein IN (SELECT unnest($names::VARCHAR[]));
