-- One row per chosen family, with its model.
SELECT h.family, h.gathering, h.hmm, f.label, f.name
FROM family_hmms AS h
JOIN families AS f USING (family)
WHERE $families::VARCHAR[] IS NULL OR family IN (SELECT unnest($families::VARCHAR[]))
ORDER BY family;
