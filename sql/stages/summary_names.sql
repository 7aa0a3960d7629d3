-- One row per protein, under the name that its header gave.
SELECT source, protein FROM protein_records ORDER BY ALL;
