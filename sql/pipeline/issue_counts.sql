-- One row per kind of oddity in a release's input.
SELECT issue, action, count(*) AS n_records
FROM input_issues
WHERE release = $release
GROUP BY issue, action
ORDER BY issue, action;
