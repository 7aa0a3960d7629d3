"""The choices that change what a build finds."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Parameters:
    rounds: int = 3
    # A family that is less likely than this to be one whole domain with the right members is left out, unless large.
    min_confidence: float = 0.04
