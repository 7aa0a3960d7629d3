"""Domain boundaries from the fragments of known domains that a query matches (FIEFDom)."""
