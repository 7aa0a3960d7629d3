-- One row per relation of a family, strongest first. A NULL family chooses all.
SELECT l.link, l.other_family, l.n_sequences, s.label, s.n_domains, l.family, l.evalue
FROM family_links AS l
LEFT JOIN family_summaries AS s ON s.family = l.other_family
WHERE $family::VARCHAR IS NULL OR l.family = $family
ORDER BY l.family, l.n_sequences DESC NULLS LAST, l.evalue, l.link, l.other_family;
