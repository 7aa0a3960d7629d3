-- A resolved domain lies inside its domain and overlaps no other resolved domain.
SELECT sequence_id, family, resolved_start, resolved_end
FROM domain_records
WHERE resolved_start IS NOT NULL OR resolved_end IS NOT NULL
QUALIFY (seq_start <= resolved_start AND resolved_start <= resolved_end AND resolved_end <= seq_end) IS NOT TRUE
    OR resolved_start <= lag(resolved_end) OVER (PARTITION BY sequence_id ORDER BY resolved_start);
