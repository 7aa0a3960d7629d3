-- One row per protein, then one per outside homologue.
(SELECT protein FROM proteins ORDER BY protein)
UNION ALL
(SELECT homologue FROM homologue_records ORDER BY homologue);
