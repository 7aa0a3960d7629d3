-- One row per candidate of any round so far.
SELECT * FROM candidates ORDER BY round, first_member, n_members;
