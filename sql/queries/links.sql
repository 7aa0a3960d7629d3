-- One row per relation of a family, strongest first.
SELECT l.link, l.other_family, l.n_sequences, s.label, s.n_domains
FROM family_links AS l
LEFT JOIN family_summaries AS s ON s.family = l.other_family
WHERE l.family = $family
ORDER BY l.n_sequences DESC, l.link, l.other_family;
