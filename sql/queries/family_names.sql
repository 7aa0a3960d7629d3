-- One row per family, alternative family and orphaned note, with what a drawing says of it.
SELECT family, name, known_name, label, novel, 'disordered' IN flags AS disordered FROM families
UNION ALL
SELECT family, name, known_name, label, NULL, false FROM alternative_families
UNION ALL
SELECT family, name, NULL, '', NULL, false FROM orphaned_notes;
