-- One row per domain of a family that has no HMM yet, weakest first.
SELECT family, residues[seq_start:seq_end] AS residues, cigar, bit_score
FROM domain_records
ANTI JOIN family_hmms USING (family)
JOIN sequences USING (sequence_id)
ORDER BY family, bit_score, sequence_id, seq_start;
