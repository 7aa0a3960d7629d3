-- One row per family, alternative family and orphaned note, with what a drawing says of it.
SELECT family, name, known_name, label, novel FROM families
UNION ALL
SELECT family, name, known_name, label, NULL FROM alternative_families
UNION ALL
SELECT family, name, NULL, '', NULL FROM orphaned_notes;
