-- One row per domain that a pick's models accept.
SELECT pick_id, sequence_id, seq_start, seq_end, aligned_start, aligned_end, bit_score, evalue, support, cigar
FROM voted_domains
ORDER BY ALL;
