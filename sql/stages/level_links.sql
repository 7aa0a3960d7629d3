-- One row per part or subset that a family and an alternative family are of one another.
-- `other_level` has the alternative families' stretches.
WITH sizes AS (
    SELECT family, count(*) AS n_domains FROM domain_records GROUP BY family
    UNION ALL
    SELECT family, count(*) FROM other_level GROUP BY family
),
meetings AS (
    SELECT
        d.family, a.family AS alternative, sequence_id,
        least(d.seq_end, a.seq_end) - greatest(d.seq_start, a.seq_start) + 1 AS shared,
        d.seq_end - d.seq_start + 1 AS length,
        a.seq_end - a.seq_start + 1 AS other_length
    FROM domain_records AS d
    JOIN other_level AS a USING (sequence_id)
    WHERE 2 * shared >= least(length, other_length)
),
pairs AS (
    SELECT
        family, alternative, count(*) AS n_shared, count(DISTINCT sequence_id) AS n_sequences,
        sum(shared) / sum(length) AS inside, sum(shared) / sum(other_length) AS other_inside
    FROM meetings
    GROUP BY family, alternative
),
judged AS (
    SELECT
        p.*,
        CASE WHEN least(inside, other_inside) < 0.7 THEN 'sub_domain_of' ELSE 'sub_family_of' END AS link,
        CASE WHEN link = 'sub_domain_of' THEN inside > other_inside ELSE f.n_domains < a.n_domains END AS is_lesser
    FROM pairs AS p
    JOIN sizes AS f USING (family)
    JOIN sizes AS a ON a.family = alternative
    WHERE n_shared >= 0.6 * least(f.n_domains, a.n_domains)
        AND greatest(inside, other_inside) >= 0.75
        AND (link = 'sub_domain_of' OR least(f.n_domains, a.n_domains) < 0.75 * greatest(f.n_domains, a.n_domains))
)
SELECT if(is_lesser, family, alternative) AS family, link, if(is_lesser, alternative, family) AS other_family, n_sequences
FROM judged
ORDER BY ALL;
