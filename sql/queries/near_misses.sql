-- One row per family and source whose absence is not sure.
SELECT family, source FROM near_misses;
