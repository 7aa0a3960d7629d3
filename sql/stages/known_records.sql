-- One row per stretch that belongs to a known family.
SELECT family, sequence_id, seq_start, seq_end, role, bit_score, evalue FROM known_records ORDER BY ALL;
