"""The choices that change what a build finds."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Parameters:
    rounds: int = 3
