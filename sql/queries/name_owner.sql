-- The other family or orphaned note that has this name, in any case.
SELECT family FROM family_notes WHERE lower(name) = lower($name) AND family <> $family;
