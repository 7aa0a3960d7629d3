-- One row per model that votes for a family.
SELECT family AS set, voter, length, threshold, profile FROM family_models ORDER BY family, voter;
