-- One row per gene that encodes each protein.
SELECT DISTINCT protein, gene FROM genes;
