"""Runs the stages, and keeps their work safe until the database is whole."""

from everestdb.pipeline.jobs import add, all_parameters, build
from everestdb.pipeline.summary import Summary

__all__ = ["Summary", "add", "all_parameters", "build"]
