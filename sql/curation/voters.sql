-- One row per model of these families, the leading ones first.
FROM family_models WHERE family IN (SELECT unnest($families::VARCHAR[])) ORDER BY voter, family;
