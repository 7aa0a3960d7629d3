"""The line above every page."""

import os
from pathlib import Path

from rich.text import Text

from everestdb.tui.drawing.words import MUTED, facts, fit, tab_strip
from everestdb.tui.trail import Trail
from everestdb.tui.widgets.drawing import Drawing

_SECTIONS = ("Overview", "Families", "SQL")


def is_read_only(path: Path) -> bool:
    """DuckDB also writes a log beside the file."""
    return path.exists() and not (os.access(path, os.W_OK) and os.access(path.resolve().parent, os.W_OK))


class TopBar(Drawing):
    def __init__(self, path: Path, section: str, trail: Trail) -> None:
        super().__init__(self._draw_bar)
        self._path, self._section, self._trail = path, section, trail

    def _draw_bar(self, width: int) -> list[Text]:
        tabs = ((str(n), name, f"app.section('{name}')") for n, name in enumerate(_SECTIONS, 1))
        left = Text.assemble(self._arrow(" ← ", -1), self._arrow(" → ", 1), " ", tab_strip(tabs, self._section))
        left.append(tab_strip([("g", "Go to", "app.go_to"), ("?", "Keys", "app.keys")], None))
        right = facts(Text("read-only", "yellow") if is_read_only(self._path) else None, Text(self._path.name, "bold"))
        return [left + fit(right, width - left.cell_len - 1, right=True)]

    def _arrow(self, arrow: str, step: int) -> Text:
        text = Text(arrow, "bold" if self._trail.can_move(step) else MUTED)
        text.apply_meta({"@click": f"app.step({step})"})
        return text
