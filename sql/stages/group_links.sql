-- One row per edge of this round's graph, in the order written: by group_id and other_id.
SELECT group_id, other_id, weight FROM group_links WHERE round = $round;
