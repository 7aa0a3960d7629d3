-- One row per depth from 1: how many residues lie under exactly that many domains.
WITH changes AS (
    SELECT sequence_id, seq_start AS position, 1 AS change FROM domain_records
    UNION ALL
    SELECT sequence_id, seq_end + 1, -1 FROM domain_records
),
stretches AS (
    SELECT sequence_id, sum(sum(change)) OVER along AS depth, lead(position) OVER along - position AS length
    FROM changes
    GROUP BY sequence_id, position
    WINDOW along AS (PARTITION BY sequence_id ORDER BY position)
)
SELECT depth::INTEGER AS depth, sum(length)::BIGINT AS n
FROM stretches
JOIN protein_records USING (sequence_id)
WHERE depth > 0
GROUP BY depth
ORDER BY depth;
