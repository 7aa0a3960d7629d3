"""Text that is laid out anew for each width."""

from collections.abc import Callable, Sequence

from rich.text import Text
from textual.geometry import Size
from textual.strip import Strip
from textual.widget import Widget

from everestdb.tui.drawing.words import fit

Draw = Callable[[int], Sequence[Text]]


class Drawing(Widget):
    """Shows the lines that a function draws for the widget's width."""

    ALLOW_SELECT = False

    def __init__(self, draw: Draw = lambda width: [], id: str | None = None) -> None:
        super().__init__(id=id)
        self.auto_links = False
        self._draw = draw
        self._drawn: dict[int, Sequence[Text]] = {}

    def show(self, draw: Draw) -> None:
        self._draw = draw
        self.redraw()

    def redraw(self) -> None:
        self._drawn.clear()
        self.refresh(layout=self.styles.is_auto_height)

    def lines(self, width: int) -> Sequence[Text]:
        if width not in self._drawn:
            self._drawn[width] = self._draw(width) if width else []
        return self._drawn[width]

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self.lines(width))

    def render_line(self, y: int) -> Strip:
        lines = self.lines(self.size.width)
        return as_strip(self, lines[y] if y < len(lines) else Text(), self.size.width).apply_style(self.rich_style)


def as_strip(widget: Widget, line: Text, width: int) -> Strip:
    return Strip(fit(line, width).render(widget.app.console), width)
