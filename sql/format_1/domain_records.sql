-- One row per domain. One that release 0.1.0 found gets the bit score and the E-value that it would get today.
WITH found AS (
    SELECT d.*, m.threshold, r.everestdb_version = '0.1.0' AS is_earlier
    FROM stored AS d
    LEFT JOIN sequences AS s ON s.sequence_id = d.sequence_id
    LEFT JOIN family_records AS f ON f.family = d.family
    LEFT JOIN family_models AS m ON m.family = d.family AND m.voter = 0
    LEFT JOIN releases AS r ON r.release = greatest(s.release, f.release)
)
SELECT * EXCLUDE (threshold, is_earlier) REPLACE (
    if(is_earlier, bit_score * {new_decay} / {decay}, bit_score)::FLOAT AS bit_score,
    if(is_earlier, {new_max_evalue} * 2 ** (threshold - bit_score * {new_decay} / {decay}), evalue) AS evalue
)
FROM found;
