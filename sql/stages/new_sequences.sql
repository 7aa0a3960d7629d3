-- One row per sequence that came with this release.
SELECT sequence_id, residues FROM sequences WHERE release = $release ORDER BY sequence_id;
