-- One row per protein and locus that has a position. A NULL list chooses all proteins.
SELECT p.protein, g.source, g.contig, g.starts, g.ends, g.strands, g.phase
FROM gene_records AS g
JOIN proteins AS p ON p.source = g.source AND p.header_name = g.protein
WHERE g.contig IS NOT NULL AND ($proteins::VARCHAR[] IS NULL OR p.protein IN (SELECT unnest($proteins::VARCHAR[])))
ORDER BY ALL;
