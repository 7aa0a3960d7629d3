-- Every domain has a family, and every family is listed once, with domains, voting models and one summary.
WITH parts AS (
    SELECT family, 'record' AS part FROM family_records
    UNION ALL
    SELECT family, 'summary' FROM family_summaries SEMI JOIN family_records USING (family)
    UNION ALL
    SELECT DISTINCT family, 'models' FROM family_models
    UNION ALL
    SELECT DISTINCT family, 'domains' FROM domain_records
)
SELECT family, list(part ORDER BY part) AS has
FROM parts
GROUP BY family
HAVING has <> ['domains', 'models', 'record', 'summary'];
