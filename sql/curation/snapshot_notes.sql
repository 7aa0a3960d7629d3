-- One row per note.
SELECT family, name, note, verdict, family NOT IN (SELECT family FROM family_summaries) AS orphaned
FROM family_notes
WHERE coalesce(name, note, verdict) IS NOT NULL
ORDER BY family;
