"""The keys that work on the page behind, read from its bindings."""

from typing import ClassVar

from rich.text import Text
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.dom import DOMNode
from textual.screen import Screen

from everestdb.tui.dialogs.dialog import Dialog
from everestdb.tui.drawing.words import ACCENT, fit, muted, side_by_side
from everestdb.tui.widgets.drawing import Drawing

_TALLEST = 19  # Lines that fit in a terminal of 24.


class Keys(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("question_mark,f1,q", "dismiss")]

    def __init__(self, page: Screen) -> None:
        super().__init__("Keys")
        here = (node for node in (page.focused, page) if node)
        self._here = [*_section("Here", page.app, *here), Text()]
        self._entries = self._here + _section("Everywhere", page.app, page.app)

    def fields(self) -> ComposeResult:
        yield VerticalScroll(Drawing(self._draw_keys))

    def _draw_keys(self, width: int) -> list[Text]:
        half = max((len(self._entries) + 1) // 2, min(len(self._here), _TALLEST))
        return [
            *side_by_side([self._entries[:half], self._entries[half:]], (width - 2) // 2, gap=2),
            Text(),
            muted("↑ ↓, j k, Page Up, Page Down, Home and End move in a list."),
            muted("Click a family or protein to open it, or a column's heading to sort."),
        ]


def _section(title: str, app: App, *nodes: DOMNode) -> list[Text]:
    """The described keys that our own classes declare. Textual's would bury them."""
    ours = (kind for node in nodes for kind in type(node).__mro__ if kind.__module__.startswith("everestdb"))
    bindings = [binding for kind in ours for binding in Binding.make_bindings(vars(kind).get("BINDINGS", []))]
    entries: dict[str, Text] = {}
    for binding in bindings:
        if binding.description:
            key = fit(Text(app.get_key_display(binding), f"bold {ACCENT}"), 5)
            entries.setdefault(binding.action, key + binding.description)
    return [Text(title, "bold"), *entries.values()]
