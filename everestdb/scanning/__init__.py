"""Existing models on new proteins."""
