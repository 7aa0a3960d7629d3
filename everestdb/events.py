"""Progress as data. A build reports these, and whoever runs it decides how to show them."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Notice:
    text: str


@dataclass(frozen=True)
class StageStarted:
    title: str
    position: int  # From 1.
    n_stages: int


@dataclass(frozen=True)
class StageAdvanced:
    fraction: float  # From 0 to 1. It starts again when a stage makes another pass.


@dataclass(frozen=True)
class StageFinished:
    wall_seconds: float


Event = Notice | StageStarted | StageAdvanced | StageFinished
Listener = Callable[[Event], None]


def ignore(event: Event) -> None:
    """The listener of a silent run."""
