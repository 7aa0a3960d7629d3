"""A protein's sequence in numbered lines, coloured by its resolved domains."""

from collections.abc import Sequence

from rich.style import Style
from rich.text import Text

from everestdb.database.queries import Row
from everestdb.tui.drawing.words import family_style, muted
from everestdb.tui.looks import looks_of
from everestdb.tui.widgets.rows import Rows

_BLOCK = 10
_NUMBER_WIDTH = 6


class Residues(Rows):
    heading_height = 0
    _protein: Row | None = None
    _selected: Row | None = None
    _per_line = 0

    def show_protein(self, protein: Row) -> None:
        self._protein, self._per_line = protein, self._fitting
        self.show([{"start": start} for start in range(0, protein["length"], self._per_line)])

    def select(self, domain: Row) -> None:
        """Underline a domain and bring it into view."""
        self._selected = domain
        self.redraw()
        self.move_to((domain["seq_start"] - 1) // self._per_line)
        self.scroll_to(y=self.cursor, animate=False)

    def redraw(self) -> None:
        if self._protein and self._per_line != self._fitting:
            self.show_protein(self._protein)
        super().redraw()

    def draw_row(self, row: Row, width: int) -> Sequence[Text]:
        assert self._protein
        start = row["start"]
        line = Text(self._protein["sequence"][start : start + self._per_line])
        looks = looks_of(self)
        styled = [(span, family_style(looks[span["family"]])) for span in self._protein["resolved"]]
        if self._selected:
            styled.append((self._selected, Style(bold=True, underline=True)))
        for span, style in styled:
            if span["seq_end"] > start:
                line.stylize(style, max(0, span["seq_start"] - 1 - start), span["seq_end"] - start)
        blocks = Text(" ").join(line.divide(range(_BLOCK, len(line), _BLOCK)))
        return [Text.assemble(muted(f"{start + 1:>{_NUMBER_WIDTH}} "), blocks)]

    @property
    def _fitting(self) -> int:
        return _BLOCK * max(1, (self.line_width - _NUMBER_WIDTH) // (_BLOCK + 1))
