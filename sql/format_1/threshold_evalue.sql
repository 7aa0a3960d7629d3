-- One row: the E-value at which release 0.1.0 put its thresholds, which tells its scales apart.
SELECT median(d.evalue * 2 ** (d.bit_score - m.threshold))
FROM domain_records AS d
JOIN sequences AS s USING (sequence_id)
JOIN family_records AS f USING (family)
JOIN family_models AS m USING (family)
WHERE m.voter = 0
    AND d.evalue > 1e-300
    AND greatest(s.release, f.release) IN (SELECT release FROM releases WHERE everestdb_version = '0.1.0');
