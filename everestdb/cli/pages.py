"""Plain pages for a terminal: headings, facts and tables. Colour is dropped when the output is piped."""

import re
import shutil
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO

import click

from everestdb.database.queries import Database

database_argument = click.argument(
    "database", metavar="FILE", type=click.Path(readable=False), callback=lambda _, __, path: Database(Path(path))
)

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")  # A header or a note must not steer the terminal.
_NUMBER = re.compile(r"-?[\d,]*\.?\d+(?:e[-+]?\d+)?%?|")
_NARROWEST = 20  # Text is never cut to less.


def printable(text: str) -> str:
    return _CONTROL.sub(" ", text)


def page_width() -> int:
    return shutil.get_terminal_size((120, 24)).columns


def heading(text: str) -> None:
    click.secho(f"\n{printable(text)}", bold=True)


def print_facts(facts: Mapping[str, str]) -> None:
    """A line for each fact that has any text."""
    lines = {name: text for name, text in facts.items() if text}
    width = max(map(len, lines), default=0)
    for name, text in lines.items():
        click.echo(f"{click.style(name.ljust(width), dim=True)}  {printable(text)}")


def print_table(columns: Sequence[str], rows: Sequence[Sequence[str | None]], handle: IO[str] | None = None) -> None:
    """Aligned columns, numbers to the right. On a terminal, text is cut and the last columns are left out to fit."""
    cells = [[printable(cell or "") for cell in row] for row in [columns, *rows]]
    numeric = [all(map(_NUMBER.fullmatch, column[1:])) for column in zip(*cells, strict=True)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    if (handle or sys.stdout).isatty() and len(columns) > 1:
        widths = _fitted(widths, numeric, page_width())
    for number, row in enumerate(cells):
        line = "  ".join(
            cell.rjust(width) if right and len(cell) <= width else shortened(cell, width).ljust(width)
            for cell, width, right in zip(row, widths, numeric, strict=False)
        )
        click.echo(click.style(line.rstrip(), bold=True) if number == 0 else line.rstrip(), handle)
    if left_out := columns[len(widths) :]:
        click.secho(f"No room for: {printable(', '.join(left_out))}. A pipe gets everything.", handle, dim=True)


def shortened(text: str, width: int) -> str:
    return text if len(text) <= width else f"{text[: width - 1]}…"


def _fitted(widths: list[int], numeric: list[bool], room: int) -> list[int]:
    """The widths of as many leading columns as fit, with their text cut as little as possible."""
    for count in range(len(widths), 0, -1):
        for limit in range(room, _NARROWEST - 1, -1):
            cut = [width if whole else min(width, limit) for width, whole in zip(widths[:count], numeric, strict=False)]
            if sum(cut) + 2 * (count - 1) <= room:
                return cut
    return widths[:1]
