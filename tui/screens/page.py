"""What every page has: the top bar, loading in the background, links, copying and exporting."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, cast

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import Screen
from textual.widgets import Static

from everestdb.database.queries import Database
from everestdb.tui.background import Failed, in_background
from everestdb.tui.dialogs.choice import Choice
from everestdb.tui.dialogs.export import ExportDialog
from everestdb.tui.drawing.words import explanation, family_link, protein_link
from everestdb.tui.exports import Export, of_screen
from everestdb.tui.links import Link, link_of
from everestdb.tui.widgets.key_bar import KeyBar
from everestdb.tui.widgets.rows import Rows
from everestdb.tui.widgets.top_bar import TopBar

if TYPE_CHECKING:
    from everestdb.tui.app import Browser


class Page(Screen[None]):
    """Subclasses give `content`, `fetch`, which runs in a thread, and `fill`, which shows what it returned."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("e", "export", "Export"),
        Binding("y", "copy_id", "Copy the id", show=False),
        Binding("o", "choose_link", "Open any link in the row", show=False),
        Binding("r", "reload", "Reload", show=False),
    ]

    section = ""  # Its name in the top bar, if it has one.

    def __init__(self, database: Database, subject: Link | None = None) -> None:
        super().__init__()
        self.database = database
        self.subject = subject
        self._edits_seen: int | None = None

    def content(self) -> ComposeResult:
        raise NotImplementedError

    def fetch(self) -> Any:
        raise NotImplementedError

    def fill(self, fetched: Any) -> None:
        raise NotImplementedError

    def exports(self) -> Sequence[Export]:
        return []

    @property
    def browser(self) -> "Browser":
        return cast("Browser", self.app)

    def compose(self) -> ComposeResult:
        yield TopBar(self.database.path, self.section, self.browser.trail)
        yield Static(id="trouble")
        with Vertical(id="content"):
            yield from self.content()
        yield KeyBar()

    def on_screen_resume(self) -> None:
        self.query_one(TopBar).redraw()
        if self._edits_seen != self.browser.n_edits:
            self.action_reload()

    def action_reload(self) -> None:
        browser = self.browser

        def fetch() -> Any:
            with self.database.held():
                browser.read_looks()
                return self.fetch()

        def fill(fetched: Any) -> None:
            self.remove_class("-trouble")
            if self.focused is None and self.AUTO_FOCUS:  # It was lost while the content was hidden.
                self.query_one(self.AUTO_FOCUS).focus()
            self.fill(fetched)

        self._edits_seen = self.browser.n_edits
        in_background(self, fetch, fill)

    def after_edit(self, saved: bool | None) -> None:
        if saved:
            self.browser.n_edits += 1
            self.action_reload()

    def on_failed(self, message: Failed) -> None:
        self.query_one("#trouble", Static).update(Text.assemble(explanation(message.error), "\nPress r to try again."))
        self.add_class("-trouble")

    def on_click(self, event: events.Click) -> None:
        if event.chain == 1 and (link := link_of(event.style)):
            self.browser.follow(link)

    def links(self) -> list[Link]:
        """What the keyboard can open from here."""
        return self.focused.links() if isinstance(self.focused, Rows) else []

    def action_choose_link(self) -> None:
        def drawn(link: Link) -> Text:
            return family_link(self.browser.looks[link.key]) if link.kind == "family" else protein_link(link.key)

        if options := [(drawn(link), link) for link in self.links() if link != self.subject]:
            self.app.push_screen(Choice("Open", options), self.browser.follow)

    def action_copy_id(self) -> None:
        if link := self.subject or next(iter(self.links()), None):
            self.copy(link.key, link.key)

    def copy(self, text: str, what: str) -> None:
        self.app.copy_to_clipboard(text)
        self.notify(f"Copied {what}", markup=False, timeout=2)

    def action_export(self) -> None:
        exports = [*self.exports(), of_screen(self.app.export_screenshot())]
        self.app.push_screen(ExportDialog(self.database, exports), self._confirm_export)

    def _confirm_export(self, path: Path | None) -> None:
        if path:
            self.notify(f"Wrote {path}", markup=False)
