"""Stretches of a protein drawn to scale. A span is a row with `seq_start`, `seq_end` and usually `family`."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from rich.style import Style
from rich.text import Text

from everestdb.database.queries import Row
from everestdb.exports.drawing.charts import round_step
from everestdb.exports.drawing.looks import Looks, is_doubtful, n_cells
from everestdb.exports.drawing.regions import MARKS, kinds_among
from everestdb.tui.drawing.words import MUTED, family_style, muted

_SHORTEST_LABEL = 3


@dataclass(frozen=True)
class Window:
    """`width` cells of `scale` residues each. The first begins at residue `start`, perhaps outside the protein."""

    start: float
    scale: float
    width: int

    def cell(self, residue: float) -> int:
        """The cell whose left edge is nearest to this residue's."""
        return math.floor((residue - self.start) / self.scale + 0.5)

    def cells(self, first: int, last: int) -> range:
        """The visible cells of a stretch. The shortest stretch still gets one."""
        left = self.cell(first)
        return range(max(0, left), min(self.width, max(left + 1, self.cell(last + 1))))

    def peaks(self, values: Sequence[float]) -> list[float]:
        """The highest of the residues' values in each cell."""
        edges = [max(0, math.floor(self.start + x * self.scale) - 1) for x in range(self.width + 1)]
        return [max(values[edges[x] : max(edges[x] + 1, edges[x + 1])], default=0) for x in range(self.width)]


class Track:
    """One line of a diagram. What is drawn later covers what was drawn before."""

    def __init__(self, window: Window) -> None:
        self.window = window
        self._cells: list[tuple[str, Style | str]] = [(" ", "")] * window.width

    def write(self, x: int, characters: str, style: Style | str) -> None:
        # A wide character leaves its second cell empty, and a combining one has none.
        cells = (cell for character in characters for cell in (character, "")[: n_cells(character)])
        for offset, character in enumerate(cells, x):
            if 0 <= offset < self.window.width:
                self._cells[offset] = (character, style)

    def backbone(self, length: int) -> "Track":
        cells = self.window.cells(1, length)
        self.write(cells.start, "─" * len(cells), MUTED)
        return self

    def overflow(self, length: int) -> "Track":
        """Arrows where the protein goes on beyond the window."""
        if self.window.cell(1) < 0:
            self.write(0, "◂", MUTED)
        if self.window.cell(length + 1) > self.window.width:
            self.write(self.window.width - 1, "▸", MUTED)
        return self

    def domains(self, spans: Iterable[Row], looks: Looks, emphasis: Style | None = None) -> "Track":
        """Solid boxes, or shaded ones if doubtful. The mark at each left edge keeps the units of a repeat apart."""
        for span in spans:
            if cells := self._cells_of(span):
                look, doubtful = looks[span["family"]], is_doubtful(span)
                style = family_style(look, doubtful) + emphasis
                room = len(cells) - 1 - (cells.stop == self.window.width)  # An arrow there would cut the name short.
                label = look.within(room - 1) + "?" if doubtful and room > 0 else look.within(room)
                fill = style + Style(color=look.colour, dim=False) if doubtful else style
                texture = "~" if look.disordered else "░" if doubtful else " "
                self.write(cells.start, ("◆" if look.novel else "▏").ljust(len(cells), texture), fill)
                self.write(cells.start + 1 + (room - n_cells(label)) // 2, label, style)
        return self

    def regions(self, spans: Iterable[Row]) -> "Track":
        """Marks on the line, never boxes."""
        for span in spans:
            cells = self._cells_of(span)
            self.write(cells.start, MARKS[span["kind"]].character * len(cells), "")
        return self

    def brackets(self, spans: Iterable[Row]) -> "Track":
        """Outlines, for what everestdb has no page about: known domains and repeats."""
        for span in spans:
            if cells := self._cells_of(span):
                inside = len(cells) - 2
                outline = "┴" if inside < 0 else f"└{'─' * inside}┘"
                self.write(cells.start, outline, "")
                label = (span["name"] or span["family"])[:inside] if inside >= _SHORTEST_LABEL else ""
                self.write(cells.start + 1 + (inside - len(label)) // 2, label, MUTED)
        return self

    def ruler(self, length: int) -> "Track":
        """Round positions up to residue `length`."""
        step = round_step(10 * self.window.scale, 1)
        last = min(length, math.ceil(self.window.start + self.window.width * self.window.scale))
        for position in range(math.ceil(self.window.start / step) * step, last + 1, step):
            x, label = self.window.cell(position), f"╷{position}"
            if x + len(label) <= self.window.width:
                self.write(x, label, MUTED)
        return self

    def text(self) -> Text:
        runs = groupby(self._cells, key=lambda cell: cell[1])
        return Text.assemble(*(("".join(character for character, _ in run), style) for style, run in runs))

    def _cells_of(self, span: Row) -> range:
        return self.window.cells(span["seq_start"], span["seq_end"])


def key(domains: Sequence[Row], regions: Sequence[Row], looks: Looks) -> Text:
    """What the marks among these spans mean."""
    marks = [("◆", "novel family")] * any(looks[span["family"]].novel for span in domains)
    marks += [("▏~~", "disordered family")] * any(looks[span["family"]].disordered for span in domains)
    marks += [("░?░", "doubtful domain")] * any(map(is_doubtful, domains))
    marks += [(MARKS[kind].character * 2, MARKS[kind].words) for kind in kinds_among(regions)]
    return Text("  ").join(Text.assemble(mark, muted(f" {words}")) for mark, words in marks)
