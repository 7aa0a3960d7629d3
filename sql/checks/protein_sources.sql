-- Every protein came from a recorded file of a finished release.
WITH files AS (
    SELECT release, source FROM input_files JOIN releases USING (release) WHERE finished_at IS NOT NULL
)
SELECT source, protein FROM protein_records ANTI JOIN files USING (release, source);
