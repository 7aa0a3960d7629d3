"""A list of any length. It fetches only the pages that come into view and draws only the rows on screen."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from everestdb.database.queries import Row
from everestdb.tui.background import in_background
from everestdb.tui.drawing.words import ACCENT, muted
from everestdb.tui.links import Follow, Link, link_of, links_in
from everestdb.tui.widgets.drawing import as_strip

PAGE_SIZE = 200
Fetch = Callable[[int, int], list[Row]]  # From a limit and an offset.


class Rows(ScrollView, can_focus=True):
    """Subclasses draw the heading, which stays in place, and the rows."""

    ALLOW_SELECT = False
    COMPONENT_CLASSES: ClassVar[set[str]] = {"rows--cursor"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "Open", key_display="⏎"),
        Binding("down,j", "move(1)", show=False),
        Binding("up,k", "move(-1)", show=False),
        Binding("pagedown,space", "turn(1)", show=False),
        Binding("pageup", "turn(-1)", show=False),
        Binding("home", "first", show=False),
        Binding("end", "last", show=False),
    ]

    heading_height = 1
    row_height = 1
    shows_cursor = True
    when_empty = "None."

    class Moved(Message):
        """The cursor is on another row."""

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.auto_links = False
        self.cursor = 0
        self.n_rows: int | None = None  # Until there is something to show.
        self._rows: dict[int, Row] = {}
        self._fetch: Fetch | None = None
        self._fetching = False
        self._lines: dict[int | None, Sequence[Text]] = {}  # By row; the heading is under None.

    def draw_heading(self, width: int) -> Sequence[Text]:
        return []

    def draw_row(self, row: Row, width: int) -> Sequence[Text]:
        raise NotImplementedError

    def overhang(self, width: int) -> int:
        """How many cells the rows can scroll sideways. Drawing them at `scroll_offset.x` is up to the subclass."""
        return 0

    def show(self, first: Sequence[Row], n_rows: int = 0, fetch: Fetch | None = None, cursor: int = 0) -> None:
        """Show these rows, or with `fetch` a longer list that starts with them."""
        self.workers.cancel_group(self, "page")
        self._rows, self._fetch, self._fetching = dict(enumerate(first)), fetch, False
        self.n_rows = max(n_rows, len(first))
        self.redraw()
        self.move_to(cursor)

    @property
    def current(self) -> Row | None:
        return self._rows.get(self.cursor)

    @property
    def line_width(self) -> int:
        return max(1, self.scrollable_content_region.width - 2)  # The cursor's mark on the left, a space on the right.

    def links(self) -> list[Link]:
        """The links in the cursor's row. Enter opens the first."""
        return links_in(*self._lines_of(self.cursor)) if self.current else []

    def redraw(self) -> None:
        self._lines.clear()
        overhang = max(0, self.overhang(self.line_width))
        self.virtual_size = Size(
            overhang and self.scrollable_content_region.width + overhang,
            self.heading_height + (self.n_rows or 0) * self.row_height,
        )
        self.refresh()

    def move_to(self, index: int) -> None:
        self.cursor = max(0, min(index, (self.n_rows or 0) - 1))
        top = self.cursor * self.row_height
        lowest = top - (self._n_visible - 1) * self.row_height
        self.scroll_to(y=max(lowest, min(top, self.scroll_offset.y)), animate=False, force=True)
        self._load(self.cursor + 1)
        self._load(self.cursor - 1)
        self.refresh()
        self.post_message(self.Moved())

    def action_move(self, step: int) -> None:
        self.move_to(self.cursor + step)

    def action_turn(self, step: int) -> None:
        self.move_to(self.cursor + step * self._n_visible)

    def action_first(self) -> None:
        self.move_to(0)

    def action_last(self) -> None:
        self.move_to(self.n_rows or 0)

    def action_open(self) -> None:
        if links := self.links():
            self.post_message(Follow(links[0]))

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is None or offset.y < self.heading_height:
            return
        index = (offset.y - self.heading_height + self.scroll_offset.y) // self.row_height
        if index == self.cursor and event.chain == 2 and not link_of(event.style):
            self.action_open()
        elif index in self._rows:
            self.move_to(index)

    def on_resize(self) -> None:
        self.redraw()

    def watch_show_vertical_scrollbar(self) -> None:
        self.call_after_refresh(self.redraw)

    def watch_scroll_x(self, old_value: float, new_value: float) -> None:
        self._lines.clear()
        super().watch_scroll_x(old_value, new_value)

    def render_line(self, y: int) -> Strip:
        index, line = divmod(y - self.heading_height + self.scroll_offset.y, self.row_height)
        on_cursor = False
        if self.n_rows is None:
            text = muted("Loading…" if y == 0 else "")
        elif self.n_rows == 0:
            text = muted(self.when_empty if y == 0 else "")
        elif y < self.heading_height:
            text = self._lines_of(None)[y]
        elif index in self._rows:
            text, on_cursor = self._lines_of(index)[line], self.shows_cursor and index == self.cursor
        else:
            self._load(index)
            text = muted("…" if index < self.n_rows and line == 0 else "")
        mark = ("▌" if self.has_focus else "▏", ACCENT) if on_cursor else " "
        strip = as_strip(self, Text.assemble(mark, text), self.size.width)
        return strip.apply_style(self.get_component_rich_style("rows--cursor") if on_cursor else self.rich_style)

    @property
    def _n_visible(self) -> int:
        return max(1, (self.scrollable_content_region.height - self.heading_height) // self.row_height)

    def _lines_of(self, index: int | None) -> Sequence[Text]:
        if index not in self._lines:
            width = self.line_width
            self._lines[index] = self.draw_heading(width) if index is None else self.draw_row(self._rows[index], width)
        return self._lines[index]

    def _load(self, index: int) -> None:
        """Fetch one page at a time. Drawing asks for the next, so pages that were only scrolled past cost nothing."""
        fetch, offset = self._fetch, index - index % PAGE_SIZE
        if fetch is None or self._fetching or index in self._rows or not 0 <= index < (self.n_rows or 0):
            return

        def keep(page: list[Row]) -> None:
            self._rows.update(enumerate(page, offset))
            self._fetching = False
            if len(page) < PAGE_SIZE:  # The list may have shrunk since it was counted.
                self.n_rows = offset + len(page)
            self.redraw()
            self._load(self.cursor)
            self.post_message(self.Moved())

        self._fetching = True
        in_background(self, lambda: fetch(PAGE_SIZE, offset), keep, group="page")
