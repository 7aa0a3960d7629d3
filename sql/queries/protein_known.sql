-- One row per known domain on a protein.
SELECT seq_start, seq_end, reference_family AS family, reference_name AS name
FROM reference_domains
WHERE source = $source AND protein = $header_name
ORDER BY ALL;
