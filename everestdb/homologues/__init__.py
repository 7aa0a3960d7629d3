"""Iterative search that does not over-extend (Gonzalez and Pearson)."""
