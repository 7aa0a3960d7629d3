"""Pure functions from rows to styled text. Data goes in as Text, never as markup."""
