"""The browser's frame: which page is on screen, and the keys that work on all of them."""

import os
from pathlib import Path
from typing import ClassVar

from textual.app import App
from textual.binding import Binding, BindingType
from textual.filter import LineFilter

from everestdb.database.queries import Database
from everestdb.exports.drawing.looks import Looks
from everestdb.tui import themes
from everestdb.tui.dialogs.go_to import GoTo
from everestdb.tui.dialogs.keys import Keys
from everestdb.tui.links import Follow, Link
from everestdb.tui.plain_text import DropControlCharacters
from everestdb.tui.screens.families import FamiliesPage
from everestdb.tui.screens.family import FamilyPage
from everestdb.tui.screens.overview import OverviewPage
from everestdb.tui.screens.page import Page
from everestdb.tui.screens.protein import ProteinPage
from everestdb.tui.screens.sql import SqlPage
from everestdb.tui.trail import Trail

PAGES_REMEMBERED = 50


class Browser(App[None]):
    CSS_PATH = "browse.tcss"
    TITLE = "everestdb"
    ENABLE_COMMAND_PALETTE = False
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide")]  # noqa: RUF012  # Textual's own declaration.
    VERTICAL_BREAKPOINTS = [(0, "-short"), (34, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "step(-1)", "Back"),
        Binding("backspace,left_square_bracket,alt+left", "step(-1)", show=False),
        Binding("right_square_bracket,alt+right", "step(1)", "Forward", key_display="]", show=False),
        Binding("1", "section('Overview')", "Overview", show=False),
        Binding("2", "section('Families')", "Families", show=False),
        Binding("3", "section('SQL')", "SQL", show=False),
        Binding("slash", "search", "Search families", show=False),
        Binding("g", "go_to", "Go to a family or protein", show=False),
        Binding("t", "next_theme", "Next theme", show=False),
        Binding("question_mark", "keys", "Keys", key_display="?"),
        Binding("q", "quit", "Quit"),
    ]

    def __init__(
        self, database: Database, theme: str = "dark", start: Link | None = None, history_file: Path | None = None
    ) -> None:
        # With the terminal's own colours Textual drops colour altogether. Otherwise it would paint in greys.
        super().__init__(ansi_color="NO_COLOR" in os.environ or None)
        self._filters_of_our_own = [DropControlCharacters()]
        for ours in themes.THEMES:
            self.register_theme(ours)
        self.ansi_theme_dark, self.ansi_theme_light = themes.palette(themes.DARK), themes.palette(themes.LIGHT)
        self.theme = "terminal" if self.no_color else theme
        self.database = database
        self.looks = Looks()
        self._looks_read_at: int | None = None
        self.n_edits = 0  # A page that was filled before the last edit loads again.
        self.trail: Trail[Page] = Trail(PAGES_REMEMBERED)
        self.families = FamiliesPage(database)
        self._sections: dict[str, Page] = {
            page.section: page for page in (OverviewPage(database), self.families, SqlPage(database, history_file))
        }
        self._start = start

    def read_looks(self) -> None:
        """Fetch the families' names and colours, if the file has changed. It is slow, so call it in a thread."""
        if (changed_at := self.database.path.stat().st_mtime_ns) != self._looks_read_at:
            self.looks, self._looks_read_at = Looks(self.database), changed_at

    def get_line_filters(self) -> list[LineFilter]:
        return [*super().get_line_filters(), *self._filters_of_our_own]

    def on_mount(self) -> None:
        self.visit(self._page_for(self._start) if self._start else self._sections["Overview"])

    def visit(self, page: Page) -> None:
        if page is self.screen:
            return
        if not self.is_screen_installed(page):  # Installed screens keep their cursors while another is shown.
            self.install_screen(page, f"page-{id(page)}")
        forgotten = self.trail.visit(page)
        if isinstance(self.screen, Page):
            self.switch_screen(page)
        else:
            self.push_screen(page)
        for old in forgotten - set(self._sections.values()):
            self.uninstall_screen(old)
            old.remove()

    def follow(self, link: Link | None) -> None:
        if link:  # By message, so that a dialog that chose the link has closed.
            self.post_message(Follow(link))

    def on_follow(self, message: Follow) -> None:
        if isinstance(self.screen, Page) and message.link != self.screen.subject:
            self.visit(self._page_for(message.link))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("step", "section", "search", "go_to", "keys") and self.screen.is_modal:
            return False  # The key was on its way while the dialog opened.
        if action == "step":
            return self.trail.can_move(-1 if parameters == (-1,) else 1) or None
        return not (action == "next_theme" and self.no_color)

    def action_step(self, step: int) -> None:
        self.switch_screen(self.trail.move(step))

    def action_section(self, name: str) -> None:
        self.visit(self._sections[name])

    def action_search(self) -> None:
        self.visit(self.families)
        self.families.call_later(self.families.action_search)

    def action_go_to(self) -> None:
        self.push_screen(GoTo(self.database), self.follow)

    def action_keys(self) -> None:
        self.push_screen(Keys(self.screen))

    def action_next_theme(self) -> None:
        names = [theme.name for theme in themes.THEMES]
        self.theme = names[(names.index(self.theme) + 1) % len(names)]

    def _page_for(self, link: Link) -> Page:
        return FamilyPage(self.database, link) if link.kind == "family" else ProteinPage(self.database, link)
