"""A query, its result, and the schema beside them."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.widgets import Static, Tree

from everestdb.database.queries import Database, Row
from everestdb.errors import EverestError
from everestdb.tui import exports
from everestdb.tui.background import in_background
from everestdb.tui.cancellable import Cancellable
from everestdb.tui.dialogs.choice import Choice
from everestdb.tui.drawing.words import ERROR, WARNING, counted, facts, fit, muted
from everestdb.tui.exports import Export
from everestdb.tui.query_history import QueryHistory
from everestdb.tui.screens.page import Page
from everestdb.tui.widgets import results
from everestdb.tui.widgets.editor import Editor
from everestdb.tui.widgets.results import Result, Results
from everestdb.tui.widgets.schema_tree import SchemaTree

FIRST_QUERY = "SELECT family, label, n_domains, median_length\nFROM families\nORDER BY n_domains DESC"


class SqlPage(Page):
    section = "SQL"
    AUTO_FOCUS = "Editor"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,ctrl+c", "cancel", "Cancel the query", key_display="esc", priority=True),
        Binding("ctrl+r,f5,ctrl+enter,ctrl+j", "run", "Run", priority=True),
        Binding("ctrl+p", "history", "History", priority=True),
        Binding("y", "copy_id", "Copy the cell", show=False),
    ]

    def __init__(self, database: Database, history_file: Path | None) -> None:
        super().__init__(database)
        self.history = QueryHistory(history_file)
        self.running: Cancellable | None = None
        self._answered: str | None = None

    def content(self) -> ComposeResult:
        with Vertical(id="query"):
            yield Editor(FIRST_QUERY, compact=True, show_line_numbers=True, highlight_cursor_line=False)
            yield Static(muted("ctrl+r runs the query."), id="status")
            yield VerticalScroll(Static(id="error"), id="error-box")
            yield Results()
        with Vertical(id="schema"):
            yield SchemaTree()
            yield Static(id="comment")

    def on_mount(self) -> None:
        editor = self.query_one(Editor)
        editor.move_cursor(editor.document.end)
        self.query_one(Results).show([])
        self._with_history(self.history.load)

    def on_unmount(self) -> None:
        if self.running:  # Python would wait for the query before exiting.
            self.running.cancel()

    def fetch(self) -> list[Row]:
        return self.database.rows("schema")

    def fill(self, schema: list[Row]) -> None:
        self.query_one(SchemaTree).show(schema)

    def exports(self) -> Sequence[Export]:
        return exports.of_query(self._answered) if self._answered else []

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return self.running is not None if action == "cancel" else True

    def on_tree_node_highlighted(self, event: Tree.NodeHighlighted[Row]) -> None:
        self.query_one("#comment", Static).update(muted(event.node.data["comment"] if event.node.data else ""))

    def on_tree_node_selected(self, event: Tree.NodeSelected[Row]) -> None:
        if event.node.data and not event.node.children:
            self.query_one(Editor).focus().insert(event.node.data["name"])

    def action_run(self) -> None:
        editor = self.query_one(Editor)
        if not (query := (editor.selected_text or editor.text).strip()):
            return
        self.action_cancel()
        written = editor.text
        database, started = Cancellable(self.database), time.perf_counter()
        self._report(Text("Running… esc cancels.", WARNING), running=database)
        self._with_history(lambda: self.history.add(query))

        def show(result: Result) -> None:
            count = counted(len(result.rows), "row")
            count = f"The first {count}; e exports all" if result.has_more else count
            self._report(facts(count, muted(f"{time.perf_counter() - started:.2f} s")))
            self._answered = query
            self.query_one(Results).show_result(result)
            if result.rows and editor.text == written:
                self.query_one(Results).focus()

        in_background(self, lambda: results.run(database, query), show, self._show_error, group="query")

    def action_cancel(self) -> None:
        if self.running:
            self.running.cancel()
            self.workers.cancel_group(self, "query")
            self._report(Text("Cancelled.", WARNING))

    def action_history(self) -> None:
        def recall(query: str | None) -> None:
            if query:
                editor = self.query_one(Editor).focus()
                editor.replace(query, (0, 0), editor.document.end, maintain_selection_offset=False)

        if options := [(fit(" ".join(query.split()), 64), query) for query in self.history.queries]:
            self.app.push_screen(Choice("Earlier queries", options), recall)
        else:
            self.notify("No query has been run yet.")

    def action_copy_id(self) -> None:
        if (cell := self.query_one(Results).cell) is not None:
            self.copy(cell, "the cell")

    def _report(self, status: Text, running: Cancellable | None = None) -> None:
        self.running = running
        self.remove_class("-error")
        self.query_one("#status", Static).update(status)
        self.refresh_bindings()

    def _show_error(self, error: EverestError) -> None:
        self._report(Text("The query failed.", ERROR))
        self._answered = None
        self.query_one("#error", Static).update(Text.assemble(str(error), "\n\n", muted(error.hint)))
        self.query_one(Editor).focus()
        self.add_class("-error")

    def _with_history(self, action: Callable[[], None]) -> None:
        try:
            action()
        except OSError as error:
            self.notify(f"The query history is not kept: {error}", severity="warning", markup=False)
