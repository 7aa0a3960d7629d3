"""A text area that colours SQL."""

import re
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.widgets import TextArea

from everestdb.tui.drawing.words import ACCENT, MUTED

_KEYWORDS = (
    "select|from|where|group|order|by|having|qualify|limit|offset|with|as|join|left|semi|anti|on|using|union|all|"
    "distinct|and|or|not|in|is|null|like|ilike|between|case|when|then|else|end|asc|desc|over|partition|exclude"
)
_TOKEN = re.compile(
    rf"(?P<comment>--.*)|(?P<text>'[^']*'?)|\b(?P<number>\d[\d.]*)\b|\b(?P<keyword>{_KEYWORDS})\b", re.I
)
_STYLES = {"comment": MUTED, "text": "green", "number": "cyan", "keyword": f"bold {ACCENT}"}


class Editor(TextArea):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "app.focus_next", "Leave editor"),
        Binding("f1", "app.keys", "Keys"),
    ]

    def get_line(self, line_index: int) -> Text:
        line = super().get_line(line_index)
        for token in _TOKEN.finditer(line.plain):
            line.stylize(_STYLES[str(token.lastgroup)], *token.span())
        return line
