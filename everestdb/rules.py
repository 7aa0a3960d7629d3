"""When a box places a known domain, and when a family is a repeat. The selector learns what `evaluate` scores."""

FITS = 0.7  # Of their union, for a box to place a known domain.
TOUCHES = 0.3  # Of a domain's residues, to lie on others.
REPEAT_DOMAINS_EACH = 1.8  # To a protein, in a family of repeats.
