-- One row per domain of a chosen family on an outside homologue, best first. A NULL list chooses all.
SELECT homologue AS protein, homologue_length AS protein_length, seq_start, seq_end, family, bit_score, residues, cigar
FROM homologue_domains
WHERE $families::VARCHAR[] IS NULL OR family IN (SELECT unnest($families::VARCHAR[]))
ORDER BY family, bit_score DESC, homologue, seq_start;
