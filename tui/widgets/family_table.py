"""A list of families."""

from rich.text import Text
from textual import events
from textual.message import Message

from everestdb.database.facts import is_its_match, short_match
from everestdb.database.queries import Row
from everestdb.tui.drawing.words import ACCENT, VERDICT_MARKS, family_link, family_words, muted
from everestdb.tui.widgets.table import Column, Table


def _match(family: Row) -> Text:
    if family["novelty"] != "known":
        return Text("novel", "green") if family["novel"] else muted(family["novelty"] or "")
    return (Text if is_its_match(family) else muted)(short_match(family) or "~ known")


def _verdict(family: Row) -> Text:
    return Text(*VERDICT_MARKS[family["verdict"]]) if family["verdict"] else Text()


def _number(title: str, key: str, form: str = ",", needs: int = 0) -> Column:
    def cell(family: Row) -> str:
        return "" if family[key] is None else format(family[key], form)

    return Column(title, cell, len(title) + 1, right=True, needs=needs, key=key)


COLUMNS = (
    Column("Family", lambda family: family_link(family["look"], by_id=True), 10, key="family"),
    Column("✓", _verdict, 2, key="verdict"),
    Column("Label", lambda family: family_words(family["look"]), key="label"),
    _number("Domains", "n_domains"),
    _number("Proteins", "n_proteins", needs=100),
    _number("Sources", "n_sources", needs=135),
    _number("Length", "median_length"),
    _number("Conf", "confidence", ".2f"),
    Column("Known as", _match, 13, key="reference_name"),
    _number("Match", "reference_score", ".2f", needs=120),
    Column("Flags", lambda family: Text(" ".join(family["flags"]), "yellow"), 15, needs=110, key="flags"),
    Column("Note", lambda family: family["note"] or "", 20, needs=170, key="note"),
)


class FamilyTable(Table):
    columns = COLUMNS
    has_reference = False
    sort = ""
    descending = True

    class HeadingClicked(Message):
        def __init__(self, key: str) -> None:
            super().__init__()
            self.key = key

    def available(self) -> list[Column]:
        return [column for column in self.columns if self.has_reference or not column.key.startswith("reference")]

    def shown(self, width: int) -> list[Column]:
        """The column that is sorted by never gives way."""
        return [column for column in self.available() if column.needs <= width or column.key == self.sort]

    def title(self, column: Column) -> Text:
        if column.key == self.sort:
            title = Text(column.title + ("▾" if self.descending else "▴"), f"bold {ACCENT}")
        else:
            title = super().title(column)
        title.apply_meta({"sort": column.key})
        return title

    def on_click(self, event: events.Click) -> None:
        if key := event.style.meta.get("sort"):
            self.post_message(self.HeadingClicked(key))
