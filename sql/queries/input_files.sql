-- One row per file that was read: sequences, a reference that trained the selector, or the one that annotate attached.
SELECT * FROM input_files
UNION ALL BY NAME
SELECT 'annotation' AS kind, * FROM annotation_file
ORDER BY release, kind DESC, path;
