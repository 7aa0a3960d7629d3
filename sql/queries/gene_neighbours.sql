-- One row per family on the genes near those of a family, the most widespread first. A NULL family chooses all.
SELECT *
FROM family_neighbours
WHERE $family::VARCHAR IS NULL OR family = $family
ORDER BY family, n_sources DESC, n_genes DESC, neighbour;
