-- One row per event in the life of a family id.
SELECT release, event, other_family, detail
FROM family_history
WHERE family = upper($family)
ORDER BY release, edit NULLS FIRST, event = 'edited', event, other_family;
