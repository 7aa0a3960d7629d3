-- One row per kind of oddity in the input.
SELECT issue, action, count(*) AS n_records FROM input_issues GROUP BY ALL ORDER BY ALL;
