-- One row per novel family: the identity of two of its members, estimated without aligning them.
-- Members of identity p share a word of four residues with probability p to the fourth.
WITH sample AS (
    SELECT family, sequence_id, seq_start, seq_end, count(*) OVER (PARTITION BY family) AS n
    FROM (
        FROM domain_records
        WHERE family IN (SELECT family FROM family_novelty WHERE novel)
        QUALIFY row_number() OVER (PARTITION BY family ORDER BY sequence_id * 40503::BIGINT % 65537, sequence_id, seq_start) <= 20
    )
),
stretches AS (
    SELECT family, n, encode(substring(residues, seq_start, seq_end - seq_start + 1)) AS stretch
    FROM sample
    JOIN sequences USING (sequence_id)
),
words AS (
    SELECT family, n, count(*) AS n_with
    FROM (
        SELECT
            family, n,
            unnest(list_distinct([hash(stretch[place:place + 3]) FOR place IN range(1, octet_length(stretch) - 2)])) AS word
        FROM stretches
    )
    GROUP BY family, n, word
)
SELECT family, ((sum(n_with * (n_with - 1)) / sum(n_with * (n - 1))) ** 0.25)::FLOAT AS identity
FROM words
GROUP BY family
ORDER BY family;
