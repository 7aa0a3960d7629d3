-- One row per stretch of a sequence that is something other than a domain.
SELECT seq_start, seq_end, kind FROM region_records WHERE sequence_id = $sequence_id ORDER BY seq_start;
