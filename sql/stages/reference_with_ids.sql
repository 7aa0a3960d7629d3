-- One row per known domain, with its protein's sequence_id.
SELECT source, protein, p.sequence_id, k.seq_start, k.seq_end, k.reference_family, k.reference_name, k.clan
FROM known AS k
JOIN protein_records AS p USING (source, protein)
ORDER BY sequence_id, seq_start, seq_end, reference_family, source, protein;
