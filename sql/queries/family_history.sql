-- One row per event in the life of a family id.
SELECT release, event, other_family FROM family_history WHERE family = upper($family) ORDER BY release, event, other_family;
