-- One row per stored domain.
SELECT family, sequence_id, seq_start - 1 AS start, seq_end AS stop, bit_score, evalue, support, cigar
FROM domain_records
ORDER BY ALL;
