"""The one choice that shapes the plan. Every other parameter belongs to a stage."""

from dataclasses import dataclass

DEFAULT_ROUNDS = 2


@dataclass(frozen=True)
class Parameters:
    rounds: int = DEFAULT_ROUNDS
