"""Tables for the HTML pages."""

from collections.abc import Iterable, Mapping, Sequence

from everestdb.database.queries import Row
from everestdb.exports.drawing.markup import Element, element

Cell = str | int | float | Element | None


def facts_table(facts: Mapping[str, str]) -> Element:
    """A row for each fact that has any text."""
    rows = (element("tr", element("th", name), element("td", text)) for name, text in facts.items() if text)
    return element("table", *rows, class_="facts")


def table(columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> Element:
    """A column that holds a number is set to the right."""
    rows = list(rows)
    styles = [
        {"class_": "number"} if any(isinstance(row[index], int | float) for row in rows) else {}
        for index in range(len(columns))
    ]

    def line(tag: str, cells: Sequence[Cell]) -> Element:
        return element("tr", *(element(tag, _shown(cell), **style) for cell, style in zip(cells, styles, strict=True)))

    body = element("tbody", *(line("td", row) for row in rows))
    return element("table", element("thead", line("th", columns)), body, class_="list")


def orphaned_notes(notes: Sequence[Row]) -> list[Element]:
    """A section for the notes whose family is gone, if there are any."""
    columns = {"family": "Id", "name": "Name", "note": "Note", "verdict": "Verdict", "n_domains": "Domains it had"}
    listed = table(list(columns.values()), ([note[column] for column in columns] for note in notes))
    return [element("h2", "Notes whose family is gone"), listed] if notes else []


def _shown(cell: Cell) -> str | Element:
    if isinstance(cell, int | float):
        return f"{cell:,}" if isinstance(cell, int) else f"{cell:.2f}"
    return "" if cell is None else cell
