-- One row per family or alternative family that lacks the verdict or the confidence. NULL asks for none.
SELECT family
FROM (SELECT family, verdict, confidence FROM families UNION ALL SELECT family, verdict, confidence FROM alternative_families)
WHERE ($verdict::VARCHAR IS NOT NULL AND verdict IS DISTINCT FROM $verdict) OR confidence < $confidence::FLOAT
ORDER BY family;
