-- One row per sequence and gene in each source, with the longest first.
-- An outside homologue has no locus, and may be of any organism, so it is a source of its own.
SELECT
    coalesce(l.source_id, max(l.source_id) OVER () + 1 + sequence_id) AS source_id,
    named_id, sequence_id, partial_start, partial_end
FROM loci AS l
RIGHT JOIN sequences USING (sequence_id)
ORDER BY 1, length DESC, sequence_id DESC, named_id, partial_start, partial_end;
