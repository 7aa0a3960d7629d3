-- One row per known domain, as the evaluation takes them.
SELECT protein, seq_start, seq_end, reference_family AS family FROM known_domains;
