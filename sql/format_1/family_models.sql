-- One row per voter, with the threshold that it would get today. On either scale, a threshold is
-- log2(space / max_evalue) + decay * (tail_offset + x), where x depends on the model alone.
SELECT m.* REPLACE (
    if(
        r.everestdb_version = '0.1.0',
        log2(space / {new_max_evalue})
            + {new_decay} * ({new_tail_offset} + (threshold - log2(space / {max_evalue})) / {decay} - ({tail_offset})),
        threshold
    )::FLOAT AS threshold
)
FROM stored AS m
LEFT JOIN family_records AS f ON f.family = m.family
LEFT JOIN releases AS r ON r.release = f.release
CROSS JOIN (SELECT sum(length)::DOUBLE AS space FROM sequences WHERE release = 1);
