-- One row per run of a stage, in order.
SELECT release, round, stage, parameters FROM steps ORDER BY release, position;
