-- One row per known domain of each sequence, in a form that another database can look for.
SELECT DISTINCT md5(residues) AS sequence_md5, seq_start, seq_end, reference_family, reference_name, clan
FROM reference_domains
JOIN sequences USING (sequence_id);
