-- One row per edge of this round's graph. The stage sorts them: DuckDB cannot always sort so many in little memory.
SELECT group_id, other_id, weight FROM group_links WHERE round = $round;
