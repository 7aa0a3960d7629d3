"""Shows a build's events: bars on a terminal, plain lines in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from everestdb.events import Event, Listener, Notice, StageAdvanced, StageFinished, StageStarted

if TYPE_CHECKING:
    from rich.progress import Progress

SECONDS_BETWEEN_LOG_LINES = 60


@contextmanager
def showing_progress() -> Iterator[Listener]:
    """A listener that writes to standard error."""
    if not sys.stderr.isatty():
        yield _Log()
        return
    from rich.console import Console
    from rich.progress import (
        BarColumn,
        Progress,
        TaskProgressColumn,
        TextColumn,
        TimeElapsedColumn,
        TimeRemainingColumn,
    )

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(bar_width=12),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        TextColumn("left"),
        TimeRemainingColumn(),
    )
    with Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4) as progress:
        yield _Bars(progress)


def duration(seconds: float) -> str:
    if seconds < 60:
        return f"{seconds:.1f} s"
    minutes = round(seconds / 60)
    return f"{minutes} min" if minutes < 60 else f"{minutes // 60} h {minutes % 60} min"


def _label(event: StageStarted) -> str:
    return f"[{event.position}/{event.n_stages}] {event.title}"


class _Log:
    def __init__(self) -> None:
        self._label = ""
        self._last_line = time.monotonic()

    def __call__(self, event: Event) -> None:
        match event:
            case Notice(text):
                self._write(text)
            case StageStarted():
                self._label = _label(event)
                self._write(self._label)
            case StageAdvanced(fraction) if time.monotonic() - self._last_line > SECONDS_BETWEEN_LOG_LINES:
                self._write(f"{self._label}: {fraction:.0%}")
            case StageFinished(seconds):
                self._write(f"{self._label}: done in {duration(seconds)}")

    def _write(self, text: str) -> None:
        click.echo(text, err=True)
        self._last_line = time.monotonic()


class _Bars:
    def __init__(self, progress: "Progress") -> None:
        self._progress = progress
        self._task = progress.add_task("Reading the input", total=None)
        self._label = ""
        self._fraction = 0.0

    def __call__(self, event: Event) -> None:
        match event:
            case Notice(text):
                self._write(text)
            case StageStarted():
                self._label = _label(event)
                self._new_bar(self._label)
            case StageAdvanced(fraction):
                if fraction < self._fraction:  # Another pass, whose speed is its own.
                    self._new_bar(self._label)
                self._fraction = fraction
                self._progress.update(self._task, total=1, completed=fraction)
            case StageFinished(seconds):
                self._new_bar("Saving")
                self._write(f"{self._label}: {duration(seconds)}")

    def _new_bar(self, label: str) -> None:
        self._progress.remove_task(self._task)
        self._task = self._progress.add_task(label, total=None)
        self._fraction = 0.0

    def _write(self, text: str) -> None:
        self._progress.console.print(text, markup=False, highlight=False, emoji=False)
