"""The pages that back and forward move between."""
