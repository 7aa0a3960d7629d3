-- One row per stored domain.
SELECT family, sequence_id, seq_start, seq_end, aligned_start, aligned_end, bit_score, evalue, support, cigar
FROM domain_records
ORDER BY ALL;
