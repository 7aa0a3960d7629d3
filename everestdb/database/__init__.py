"""The one DuckDB file: opening it, and every question asked of it."""
