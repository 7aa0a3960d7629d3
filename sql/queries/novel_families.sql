-- The first rows of novel_families.
SELECT * FROM novel_families ORDER BY rank LIMIT $limit;
