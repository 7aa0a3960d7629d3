"""Rows in columns. Columns give way as the terminal narrows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rich.text import Text

from everestdb.database.queries import Row
from everestdb.tui.drawing.words import fit
from everestdb.tui.looks import looks_of
from everestdb.tui.widgets.rows import Rows

_LONGEST_ENDING = len(", N-terminal")


@dataclass(frozen=True)
class Column:
    title: str
    cell: Callable[[Row], str | Text]
    width: int = 0  # Columns of width 0 share what the others leave.
    right: bool = False
    needs: int = 0  # Hidden in a table narrower than this.
    key: str = ""  # What to sort by.


class Table(Rows):
    """Each row is about a family, whose `look` its cells may use."""

    columns: Sequence[Column] = ()
    family_column = "family"

    def shown(self, width: int) -> list[Column]:
        return [column for column in self.columns if column.needs <= width]

    def title(self, column: Column) -> Text:
        return Text.assemble((column.title, "bold"))

    def draw_heading(self, width: int) -> Sequence[Text]:
        return [self._line(self.title, width)]

    def draw_row(self, row: Row, width: int) -> Sequence[Text]:
        row = row | {"look": looks_of(self)[row[self.family_column]]}
        return [self._line(lambda column: column.cell(row), width)]

    def _line(self, cell: Callable[[Column], str | Text], width: int) -> Text:
        columns = self.shown(width)
        gap = 1 if width < 100 else 2
        spare = width - sum(column.width + gap for column in columns) + gap
        share = spare // max(1, sum(not column.width for column in columns))
        return Text(" " * gap).join(
            fit(cell(column), column.width, column.right) if column.width else _fit_label(cell(column), share)
            for column in columns
        )


def _fit_label(content: str | Text, width: int) -> Text:
    """Cut before a short ending such as ", N-terminal", which is often all that tells two labels apart."""
    label = Text.assemble(content)
    comma = label.plain.rfind(", ", -_LONGEST_ENDING)
    if label.cell_len <= width or comma < 0 or width < 2 * (len(label) - comma) - 4:
        return fit(label, width)
    return fit(label[:comma], width - label[comma:].cell_len) + label[comma:]
