-- How far an unfinished stage got. At most one row, and the table is dropped before the file is published.
CREATE TABLE IF NOT EXISTS stage_checkpoint (n_tasks INTEGER, n_rows BIGINT, wall_seconds DOUBLE, cpu_seconds DOUBLE);
