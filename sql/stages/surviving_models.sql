-- The stored models of these families.
SELECT * FROM family_models SEMI JOIN survivors USING (family) ORDER BY family, voter;
