-- One row: the residues that E-values count, which are those of the first build, so that an add changes none.
SELECT sum(length)::BIGINT AS space FROM sequences WHERE release = 1;
