-- One row per file that the known domains came from.
SELECT path, sha256 FROM annotation_file
UNION ALL
SELECT path, sha256 FROM input_files WHERE kind = 'reference' AND NOT EXISTS (FROM annotation_file);
