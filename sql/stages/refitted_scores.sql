-- One row per candidate heard, if this build has a reference.
SELECT score, family_score FROM refitted_scores ORDER BY position;
