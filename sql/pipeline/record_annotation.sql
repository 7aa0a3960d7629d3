-- Count a file of genes among its source's inputs, once.
INSERT INTO input_files
SELECT max(release), 'sequences', $source, $path, $sha256, 0
FROM protein_records
WHERE source = $source
HAVING NOT EXISTS (FROM input_files WHERE source = $source AND sha256 = $sha256);
