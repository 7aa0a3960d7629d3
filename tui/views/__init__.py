"""The views of a family, one a tab."""
