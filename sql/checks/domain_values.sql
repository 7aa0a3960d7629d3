-- Each domain is listed once, with a finite score and E-value and a support from 0 to 1.
SELECT family, sequence_id, seq_start, seq_end
FROM domain_records
GROUP BY family, sequence_id, seq_start, seq_end
HAVING count(*) > 1 OR NOT bool_and(isfinite(bit_score) AND isfinite(evalue) AND evalue >= 0 AND support BETWEEN 0 AND 1);
