-- One row per domain, as the evaluation takes them.
SELECT protein, seq_start, seq_end, family FROM domains;
