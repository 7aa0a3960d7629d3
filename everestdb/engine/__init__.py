"""Profiles against sequences: filters, statistics, models and HMMER."""
