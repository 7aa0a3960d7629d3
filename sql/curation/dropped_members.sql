-- One row per stretch that the user took from a family.
FROM dropped_members ORDER BY ALL;
