-- One row: the number of stored sequences, which is also the next free id.
SELECT count(*) AS n_sequences FROM sequences;
