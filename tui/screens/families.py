"""All families: searched, filtered and sorted in SQL, a page at a time."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.timer import Timer
from textual.widgets import Input, Static

from everestdb.database.queries import Database, FamilyFilter, Row
from everestdb.tui import exports
from everestdb.tui.dialogs.choice import Choice
from everestdb.tui.dialogs.filters import FilterDialog, describe
from everestdb.tui.dialogs.verdict import VerdictDialog
from everestdb.tui.drawing.words import WARNING, counted, facts
from everestdb.tui.exports import Export
from everestdb.tui.screens.page import Page
from everestdb.tui.widgets.family_table import FamilyTable
from everestdb.tui.widgets.rows import PAGE_SIZE, Fetch

TYPING_PAUSE = 0.1  # Seconds. Without it, each letter of a word would start a search.


class SearchBox(Input):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,down,escape", "screen.to_list", "To the list", key_display="⏎")
    ]


class FamiliesPage(Page):
    section = "Families"
    AUTO_FOCUS = "FamilyTable"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("slash", "search", "Search", priority=True),
        Binding("s", "sort", "Sort"),
        Binding("f", "filter", "Filter"),
        Binding("v", "judge", "Verdict"),
        Binding("x", "clear", "Clear the search and filters", show=False),
    ]

    def __init__(self, database: Database) -> None:
        super().__init__(database)
        self.where = FamilyFilter()
        self.table = FamilyTable()
        self.table.sort = "n_domains"
        self._pause: Timer | None = None
        self._from_top = False

    def content(self) -> ComposeResult:
        with Horizontal(id="search"):
            yield Static("/", id="prompt")
            yield SearchBox(placeholder="id, label, accession or a member's header", compact=True)
            yield Static(id="count")
        yield self.table

    def fetch(self) -> tuple[Row, list[Row], Fetch]:
        pages = partial(self.database.families, self.where, self.table.sort, self.table.descending)
        return self.database.totals(), pages(PAGE_SIZE, 0), pages

    def fill(self, fetched: tuple[Row, list[Row], Fetch]) -> None:
        totals, first, pages = fetched
        n_matching = first[0]["n_matching"] if first else 0
        count = counted(totals["n_families"], "family", "families")
        if self.where != FamilyFilter():
            count = f"{n_matching:,} of {count}"
        self.query_one("#count", Static).update(facts(Text(describe(self.where), WARNING), count))
        self.table.has_reference = totals["n_reference_domains"] > 0
        self.table.when_empty = (
            "No family matches. In this list, x clears the search and filters."
            if totals["n_families"]
            else "This database has no families."
        )
        self.table.show(first, n_matching, pages, cursor=0 if self._from_top else self.table.cursor)
        self._from_top = False

    def exports(self) -> Sequence[Export]:
        return exports.of_list(self.where, self.table.sort, self.table.descending)

    def is_on(self, family: str) -> bool:
        return self.table.current is not None and self.table.current["family"] == family

    def advance(self, step: int) -> str | None:
        """Move the cursor down or up the list, and return the family there. None at either end."""
        before = self.table.cursor
        self.table.action_move(step)
        return self.table.current["family"] if self.table.current and self.table.cursor != before else None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return not (action == "search" and isinstance(self.focused, SearchBox))  # There a slash is text.

    def on_input_changed(self, event: Input.Changed) -> None:
        if self._pause:
            self._pause.stop()
        self._pause = self.set_timer(
            TYPING_PAUSE, lambda: self._list(replace(self.where, search=event.value.strip() or None))
        )

    def on_family_table_heading_clicked(self, message: FamilyTable.HeadingClicked) -> None:
        self._sort_by(message.key)

    def action_search(self) -> None:
        self.set_focus(self.query_one(SearchBox))  # At once, or the next letters would be taken for keys.

    def action_to_list(self) -> None:
        self.table.focus()

    def action_clear(self) -> None:
        self.query_one(SearchBox).clear()
        self._list(FamilyFilter())

    def action_sort(self) -> None:
        options = [(Text(column.title.replace("✓", "Verdict")), column.key) for column in self.table.available()]
        self.app.push_screen(Choice("Sort by (again to reverse)", options, self.table.sort), self._sort_by)

    def action_filter(self) -> None:
        self.app.push_screen(FilterDialog(self.database, self.where, self.table.has_reference), self._list)

    def action_judge(self) -> None:
        if family := self.table.current:
            self.app.push_screen(VerdictDialog(self.database, family), self.after_edit)

    def _sort_by(self, key: str | None) -> None:
        if key:
            is_number = next(column.right for column in self.table.columns if column.key == key)
            self.table.descending = not self.table.descending if key == self.table.sort else is_number
            self.table.sort = key
            self._list(self.where)

    def _list(self, where: FamilyFilter | None) -> None:
        if where:
            self.where, self._from_top = where, True
            self.action_reload()
