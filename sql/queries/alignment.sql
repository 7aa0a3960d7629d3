-- One page of a family's domains, best first, with their residues and their path along the consensus.
SELECT p.protein, d.seq_start, d.seq_end, substring(p.sequence, d.seq_start, d.seq_end - d.seq_start + 1) AS residues, d.cigar
FROM domain_records AS d
JOIN proteins AS p USING (sequence_id)
WHERE d.family = $family
ORDER BY d.bit_score DESC, p.protein, d.seq_start
LIMIT $limit OFFSET $offset;
