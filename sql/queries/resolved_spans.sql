-- One row per domain of an architecture, as a search takes them.
SELECT protein, seq_start, seq_end, family, NULL::VARCHAR AS clan
FROM resolved_domains
ORDER BY protein, seq_start;
