-- One row: the profile whose columns are the family's consensus.
SELECT profile FROM family_models WHERE family = $family AND voter = 0;
