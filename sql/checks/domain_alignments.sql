-- Each domain's alignment spans the domain and its family's consensus.
SELECT family, sequence_id, seq_start, cigar
FROM domain_records
JOIN (SELECT family, strlen(consensus) AS n_columns FROM family_records) USING (family)
WHERE list_sum(regexp_extract_all(cigar, '(\d+)[MI]', 1)::INTEGER[]) IS DISTINCT FROM seq_end - seq_start + 1
    OR list_sum(regexp_extract_all(cigar, '(\d+)[MD]', 1)::INTEGER[]) IS DISTINCT FROM n_columns;
