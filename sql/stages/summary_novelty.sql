-- One row per family with a domain on a sequence that the reference examined: how much of it the reference explains.
WITH members AS (
    SELECT *, seq_end - seq_start + 1 AS length
    FROM (
        SELECT family, sequence_id, seq_start, seq_end FROM domain_records
        UNION ALL
        SELECT family, sequence_id, seq_start, seq_end FROM alternative_records
    )
    WHERE sequence_id IN (SELECT sequence_id FROM examined_proteins)
),
known AS (
    SELECT sequence_id, seq_start, seq_end, reference_family, min(reference_name) AS reference_name
    FROM reference_domains
    GROUP BY ALL
),
-- Known domains may overlap one another. Taken by start, each owns the residues past the furthest end before it.
owning AS (
    SELECT *, greatest(seq_start, 1 + max(seq_end) OVER earlier) AS own_start
    FROM known
    WINDOW earlier AS (PARTITION BY sequence_id ORDER BY seq_start, seq_end, reference_family ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
),
meetings AS (
    SELECT
        m.*, k.reference_family,
        k.seq_end - k.seq_start + 1 AS known_length,
        least(m.seq_end, k.seq_end) - greatest(m.seq_start, k.seq_start) + 1 AS shared,
        greatest(0, least(m.seq_end, k.seq_end) - greatest(m.seq_start, k.own_start) + 1) AS covered
    FROM members AS m
    JOIN owning AS k ON k.sequence_id = m.sequence_id
    WHERE k.seq_start <= m.seq_end AND m.seq_start <= k.seq_end
),
-- A domain across the joint of two repeat units has half of neither, so their residues also count together.
explained AS (
    SELECT family, count(*) FILTER (is_known) AS n_known, sum(covered) AS covered
    FROM (
        SELECT
            family,
            sum(covered) AS covered,
            bool_or(2 * shared >= least(length, known_length)) OR 2 * sum(covered) >= length AS is_known
        FROM meetings
        GROUP BY family, sequence_id, seq_start, length
    )
    GROUP BY family
),
sizes AS (
    SELECT family, count(*) AS n_examined, sum(length) AS n_residues FROM members GROUP BY family
),
-- Only the same domains earn a known family's name: no piece, fusion, mixture or small part of it.
namesakes AS (
    SELECT family, arg_max(known_name, (n_alike, reference_family)) AS known_name
    FROM (
        SELECT family, reference_family, count(DISTINCT (sequence_id, seq_start)) AS n_alike
        FROM meetings
        WHERE shared >= 0.6 * (length + known_length - shared)
        GROUP BY ALL
    )
    JOIN sizes USING (family)
    JOIN (
        SELECT reference_family, count(*) AS n_domains, coalesce(min(reference_name), reference_family) AS known_name
        FROM known
        GROUP BY reference_family
    ) USING (reference_family)
    WHERE n_alike >= 0.75 * n_examined AND 2 * n_alike > n_domains
    GROUP BY family
)
SELECT
    family,
    n_examined::INTEGER AS n_examined,
    coalesce(n_known, 0) / n_examined AS known_share,
    (coalesce(covered, 0) / n_residues)::DOUBLE AS known_coverage,
    -- One domain that the reference misses says little about the others.
    CASE WHEN known_share >= 0.1 OR known_coverage >= 0.25 THEN false WHEN n_examined >= 2 THEN true END AS novel,
    known_name
FROM sizes
LEFT JOIN explained USING (family)
LEFT JOIN namesakes USING (family)
ORDER BY family;
