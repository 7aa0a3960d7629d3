-- One row per family or alternative family that lacks the verdict or the confidence. NULL asks for none.
-- A rejected family is among them unless it is asked for: by its verdict, by name, or with all the others.
SELECT family
FROM (SELECT family, verdict, confidence FROM families UNION ALL SELECT family, verdict, confidence FROM alternative_families)
WHERE ($verdict::VARCHAR IS NOT NULL AND verdict IS DISTINCT FROM $verdict)
    OR confidence < $confidence::FLOAT
    OR (verdict = 'rejected' AND $verdict IS NULL AND NOT $with_rejected AND family NOT IN (SELECT unnest($named::VARCHAR[])))
ORDER BY family;
