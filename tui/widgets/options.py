"""A choice among a few words, on one line."""

from collections.abc import Mapping
from typing import Any, ClassVar

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType

from everestdb.tui.drawing.words import ACCENT
from everestdb.tui.widgets.drawing import Drawing


class Options(Drawing, can_focus=True):
    """The arrows, a word's first letter or a click choose. Enter submits the dialog."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "step(-1)"),
        Binding("right,space", "step(1)"),
        Binding("enter", "screen.submit"),
    ]

    def __init__(self, values: Mapping[str, Any], value: Any, id: str | None = None) -> None:
        super().__init__(self._draw_words, id)
        self._words, self._values = list(values), list(values.values())
        self._chosen = self._values.index(value)

    @property
    def value(self) -> Any:
        return self._values[self._chosen]

    def action_choose(self, index: int) -> None:
        self._chosen = index % len(self._words)
        self.redraw()

    def action_step(self, step: int) -> None:
        self.action_choose(self._chosen + step)

    def on_key(self, event: events.Key) -> None:
        initials = [word[0] for word in self._words]
        if event.character in initials:
            self.action_choose(initials.index(event.character))

    def _draw_words(self, width: int) -> list[Text]:
        line = Text()
        for index, word in enumerate(self._words):
            option = Text(f"● {word} ", f"bold {ACCENT}") if index == self._chosen else Text(f"○ {word} ")
            option.apply_meta({"@click": f"choose({index})"})
            line.append(option).append(" ")
        return [line]
