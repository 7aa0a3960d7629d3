"""The rows of a user's query. The cursor is a cell, and families and proteins in the cells are links."""

import re
from collections.abc import Sequence
from itertools import accumulate, islice
from typing import ClassVar, NamedTuple

from rich.cells import cell_len
from rich.text import Text
from textual.binding import Binding, BindingType

from everestdb.database.browsing import proteins_named
from everestdb.database.queries import Database, Row
from everestdb.database.user_sql import Cells, ask
from everestdb.tui.drawing.words import family_link, fit, muted, protein_link
from everestdb.tui.links import Link, links_in
from everestdb.tui.looks import looks_of
from everestdb.tui.widgets.rows import Rows

MAX_ROWS = 10_000  # Paging on would keep the file open, and so locked against `add`.
_WIDEST = 48
_N_MEASURED = 200
_GAP = 2
_FAMILY = re.compile(r"\b(E[VA]\d{6,})\b")
_NUMBER = re.compile(r"-?[\d.]+(e[-+]?\d+)?")


class Result(NamedTuple):
    columns: list[str]
    rows: list[Cells]
    has_more: bool
    proteins: set[str]


def run(database: Database, query: str) -> Result:
    with database.held():
        with ask(database, query) as answer:
            columns, rows = answer.columns, list(islice(answer.text_rows(), MAX_ROWS + 1))
            textual = [n for n, kind in enumerate(answer.relation.types) if str(kind) == "VARCHAR"]
        # The first rows show which columns hold proteins, whatever the query called them.
        named = proteins_named(database, {row[n] or "" for row in rows[:_N_MEASURED] for n in textual})
        holding = [n for n in textual if any(row[n] in named for row in rows[:_N_MEASURED])]
        proteins = proteins_named(database, {row[n] or "" for row in rows for n in holding})
    return Result(columns, rows[:MAX_ROWS], len(rows) > MAX_ROWS, proteins)


class Results(Rows):
    when_empty = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "next_column(1)", "Another column", key_display="← →", show=False),
        Binding("left", "next_column(-1)", show=False),
    ]

    column = 0
    _result = Result([], [], False, set())
    _widths: Sequence[int] = ()

    def show_result(self, result: Result) -> None:
        self._result, self.column = result, 0
        samples = list(zip(result.columns, *result.rows[:_N_MEASURED], strict=True))
        self._numeric = [all(cell is None or _NUMBER.fullmatch(cell) for cell in cells[1:]) for cells in samples]
        self._widths = [min(_WIDEST, max(map(_width, cells))) for cells in samples]
        self.scroll_to(x=0, animate=False)
        self.show([{"cells": cells} for cells in result.rows])

    @property
    def cell(self) -> str | None:
        return self.current["cells"][self.column] if self.current else None

    def links(self) -> list[Link]:
        """Those of the cursor's cell come first."""
        cells = [self.cell, *self.current["cells"]] if self.current else []
        return links_in(*map(self._linked, cells))

    def overhang(self, width: int) -> int:
        return sum(self._widths) + _GAP * (len(self._widths) - 1) - width

    def action_next_column(self, step: int) -> None:
        if self._widths:
            self.column = max(0, min(len(self._widths) - 1, self.column + step))
            left = [0, *accumulate(width + _GAP for width in self._widths)][self.column]
            leftmost = left + self._widths[self.column] - self.line_width
            self.scroll_to(x=max(leftmost, min(left, self.scroll_offset.x)), animate=False)
            self.redraw()

    def move_to(self, index: int) -> None:
        super().move_to(index)
        self.redraw()

    def draw_heading(self, width: int) -> Sequence[Text]:
        return [self._line([Text(name, "bold") for name in self._result.columns], marked=False)]

    def draw_row(self, row: Row, width: int) -> Sequence[Text]:
        return [self._line([self._linked(cell and cell[: 2 * _WIDEST]) for cell in row["cells"]], row is self.current)]

    def _line(self, cells: list[Text], marked: bool) -> Text:
        fitted = [fit(*layout) for layout in zip(cells, self._widths, self._numeric, strict=True)]
        if marked:
            fitted[self.column].stylize("bold underline")
        line = Text(" " * _GAP).join(fitted)
        return line[self.scroll_offset.x :]

    def _linked(self, cell: str | None) -> Text:
        if cell is None:
            return muted("NULL")
        if cell in self._result.proteins:
            return protein_link(cell)
        looks, parts = looks_of(self), enumerate(_FAMILY.split(cell))
        return Text.assemble(*(family_link(looks[part], by_id=True) if n % 2 else part for n, part in parts))


def _width(cell: str | None) -> int:
    shown = "NULL" if cell is None else cell[:_WIDEST]
    return cell_len(_FAMILY.sub(r"■ \1", shown))
