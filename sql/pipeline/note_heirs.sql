-- One row per note and family that has most of its members, closest fit first. `noted` is noted_members.sql.
WITH checksums AS (
    SELECT sequence_id, md5(residues) AS sequence_md5 FROM sequences
),
-- A protein that was called again, with another start, still has its name and the domain's residues.
located AS (
    SELECT family, sequence_id, seq_start, seq_end FROM noted JOIN checksums USING (sequence_md5)
    UNION
    SELECT family, p.sequence_id, strpos(p.sequence, n.residues) AS found_at, found_at + n.seq_end - n.seq_start
    FROM (FROM noted ANTI JOIN checksums USING (sequence_md5)) AS n
    JOIN proteins AS p USING (header_name)
    WHERE contains(p.sequence, n.residues)
),
members AS (
    SELECT family AS heir, sequence_id, seq_start, seq_end FROM domain_records
    UNION ALL
    SELECT family, sequence_id, seq_start, seq_end FROM alternative_records
),
meetings AS (
    SELECT
        l.family, m.heir,
        max((least(l.seq_end, m.seq_end) - greatest(l.seq_start, m.seq_start) + 1)
            / (greatest(l.seq_end, m.seq_end) - least(l.seq_start, m.seq_start) + 1)) AS jaccard
    FROM located AS l
    JOIN members AS m USING (sequence_id)
    GROUP BY l.family, m.heir, sequence_id, l.seq_start, l.seq_end
    HAVING jaccard >= 0.5
)
SELECT family, heir
FROM meetings
JOIN (SELECT family, count(*) AS n_located FROM located GROUP BY family) USING (family)
JOIN (SELECT heir, count(*) AS n_members FROM members GROUP BY heir) USING (heir)
GROUP BY family, heir, n_located, n_members
HAVING 2 * count(*) > n_located
ORDER BY round(sum(jaccard) / (n_located + n_members - count(*)), 6) DESC, heir LIKE 'EA%', family, heir;
