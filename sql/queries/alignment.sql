-- One page of a family's domains, with their residues and their path along the consensus: best first, then those on
-- outside homologues.
SELECT protein, seq_start, seq_end, residues, cigar, outside
FROM (
    SELECT
        p.protein, d.seq_start, d.seq_end, substring(p.sequence, d.seq_start, d.seq_end - d.seq_start + 1) AS residues,
        d.cigar, d.bit_score, false AS outside
    FROM domain_records AS d
    JOIN proteins AS p USING (sequence_id)
    WHERE d.family = $family
    UNION ALL
    SELECT homologue, seq_start, seq_end, residues, cigar, bit_score, true FROM homologue_domains WHERE family = $family
)
ORDER BY outside, bit_score DESC, protein, seq_start
LIMIT $limit OFFSET $offset;
