-- One row per stage, with its rounds and releases added up.
SELECT stage, count(*) AS n_runs, sum(wall_seconds) AS wall_seconds, sum(cpu_seconds) AS cpu_seconds
FROM steps
GROUP BY stage
ORDER BY min((release, position));
