"""From segments to candidate families, and round again: steps 4 to 8."""
