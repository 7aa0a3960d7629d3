-- One row per library that the build drew or that the reference came from.
SELECT min(path), sha256, arg_max(clans, is_drawn), bool_or(is_drawn) AS drawn, sha256 IN (SELECT sha256 FROM annotation_file) AS attached
FROM libraries
GROUP BY sha256
HAVING drawn OR attached
ORDER BY sha256;
