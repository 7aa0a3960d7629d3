-- One row per sequence that lacks an end: by its marks at every locus, or where it has none, as was found before.
WITH marks AS (
    SELECT sequence_id, bool_and(partial_start) AS partial_start, bool_and(partial_end) AS partial_end
    FROM gene_records
    JOIN protein_records USING (source, protein)
    GROUP BY sequence_id
)
SELECT * FROM (
    SELECT
        sequence_id,
        coalesce(m.partial_start, f.partial_start, false) AS partial_start,
        coalesce(m.partial_end, f.partial_end, false) AS partial_end
    FROM marks AS m
    FULL JOIN fragment_records AS f USING (sequence_id)
)
WHERE partial_start OR partial_end
ORDER BY sequence_id;
