-- Replaces what the user wrote about one family.
INSERT OR REPLACE INTO family_notes VALUES ($family, $name, $note, $verdict);
