"""Mend families by hand: `drafts` says what an action asks for, `redrawing` works it out and `saving` stores it."""
