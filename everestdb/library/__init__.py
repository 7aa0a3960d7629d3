"""Any library of HMMER3 models, on our engine: its cache, its hits, and how they compete."""
