-- One row per sequence and gene in each source, with the longest first.
SELECT source_id, named_id, sequence_id, partial_start, partial_end
FROM loci
JOIN sequences USING (sequence_id)
ORDER BY source_id, length DESC, sequence_id DESC, named_id, partial_start, partial_end;
