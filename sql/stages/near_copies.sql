-- One row per sequence that another stands for.
SELECT representative_id AS sequence_id, sequence_id AS copy_id FROM representatives WHERE sequence_id <> representative_id ORDER BY ALL;
