-- One row per known domain.
SELECT source, protein, seq_start, seq_end, reference_family AS family, reference_name
FROM reference_domains
ORDER BY ALL;
