"""A view that is a drawing to read, and not a list of things."""

from collections.abc import Sequence
from typing import Any

from rich.text import Text
from textual import events

from everestdb.database.queries import Row
from everestdb.tui.links import Link, links_in
from everestdb.tui.views.view import View


class Sheet(View):
    """Each line is a row, and the keys that would move a cursor scroll."""

    heading_height = 0
    shows_cursor = False
    _sheet: Sequence[Text] = ()

    def draw(self, fetched: Any, width: int) -> Sequence[Text]:
        raise NotImplementedError

    def fill(self, fetched: Any) -> None:
        self._fetched, self._drawn_width = fetched, self.line_width
        self._sheet = self.draw(fetched, self._drawn_width)
        self.show([{"line": line} for line in self._sheet])
        self.refresh_bindings()

    def redraw(self) -> None:
        if self._sheet and self._drawn_width != self.line_width:
            self.fill(self._fetched)
        super().redraw()

    def draw_row(self, row: Row, width: int) -> Sequence[Text]:
        return [row["line"]]

    def links(self) -> list[Link]:
        return links_in(*self._sheet)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return bool(self.links()) if action == "open" else True

    def move_to(self, index: int) -> None:
        self.scroll_to(y=self.scroll_offset.y + index - self.cursor, animate=False)

    def action_first(self) -> None:
        self.scroll_home(animate=False)

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()
