-- One row per family, with a checksum of its domains' places.
SELECT family, bit_xor(hash(sequence_id, seq_start, seq_end)) AS checksum
FROM domain_records
GROUP BY family
ORDER BY family;
