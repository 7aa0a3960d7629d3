-- One row per protein whose name needs its source to be unique. Blanks would split the name in most formats.
WITH candidates AS (
    SELECT
        source,
        protein,
        protein || '@' || regexp_replace(replace(replace(source, '%', '%25'), ' ', '%20'), '\s', '_', 'g') AS qualified,
        count(*) OVER (PARTITION BY protein) > 1 AS shared
    FROM protein_records
)
SELECT source, protein, qualified
FROM candidates
-- A header may already look like another protein's qualified name.
WHERE shared OR protein IN (SELECT qualified FROM candidates WHERE shared)
ORDER BY source, protein;
