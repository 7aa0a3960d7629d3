-- One row per note that a release took over.
SELECT name, earlier_family, family, orphaned FROM note_moves WHERE release = $release ORDER BY earlier_family;
