-- Every known domain is on a stored protein.
SELECT source, protein FROM reference_domains ANTI JOIN protein_records USING (source, protein, sequence_id);
