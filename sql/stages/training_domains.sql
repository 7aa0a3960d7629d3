-- One row per known domain on a representative.
SELECT DISTINCT
    sequence_id, seq_start, seq_end,
    reference_family AS family, coalesce(nullif(clan, ''), reference_family) AS clan
FROM reference_domains
WHERE sequence_id IN (SELECT representative_id FROM representatives)
ORDER BY ALL;
