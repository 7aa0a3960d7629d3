-- One row per family that passes the filters. A NULL filter passes all.
SELECT * EXCLUDE (consensus)
FROM families
WHERE n_domains >= coalesce($min_size::INTEGER, 0)
    AND n_domains <= coalesce($max_size::INTEGER, n_domains)
    AND confidence >= coalesce($min_confidence::FLOAT, 0)
    AND ($novel::BOOLEAN IS NULL OR novel = $novel)
    AND ($examined::BOOLEAN IS NULL OR (novel IS NOT NULL) = $examined)
    AND ($verdict::VARCHAR IS NULL OR verdict = $verdict)
    AND ($source::VARCHAR IS NULL OR family IN (
        SELECT family FROM domain_records JOIN protein_records USING (sequence_id) WHERE source = $source
    ))
    AND (
        $search::VARCHAR IS NULL
        OR contains(
            lower(concat_ws(' ', family, label, name, note, reference_family, reference_name, array_to_string(flags, ' '))),
            lower($search)
        )
        OR family IN (
            SELECT family
            FROM domain_records
            JOIN protein_records USING (sequence_id)
            WHERE $search IS NOT NULL AND contains(lower(protein || ' ' || description), lower($search))
        )
    );
