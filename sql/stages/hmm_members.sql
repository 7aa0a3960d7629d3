-- One row per domain of a family that is new in this release, weakest first.
SELECT family, substring(residues, seq_start, seq_end - seq_start + 1) AS residues, cigar, bit_score, sequence_id, length
FROM domain_records
JOIN sequences USING (sequence_id)
WHERE family IN (SELECT family FROM family_records WHERE release = $release)
ORDER BY family, bit_score, sequence_id, seq_start;
