-- Sequence ids count from 0 without holes or repeats.
SELECT sequence_id
FROM sequences
QUALIFY sequence_id <> row_number() OVER (ORDER BY sequence_id) - 1;
