-- The stored HMMs of these families.
SELECT * FROM family_hmms SEMI JOIN survivors USING (family) ORDER BY family;
