-- How far an unfinished stage got. At most one row, and the table is dropped before the file is published.
CREATE TABLE IF NOT EXISTS stage_checkpoint (progress VARCHAR NOT NULL);
