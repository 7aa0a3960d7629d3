"""Pick one of a few things."""

from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import OptionList

from everestdb.tui.dialogs.dialog import Answer, Dialog


class Choice(Dialog[Answer]):
    def __init__(self, heading: str, options: Sequence[tuple[Text, Answer]], current: Answer | None = None) -> None:
        super().__init__(heading)
        self._labels = [label for label, _ in options]
        self._answers = [answer for _, answer in options]
        self._current = current

    def fields(self) -> ComposeResult:
        options = OptionList(*self._labels, compact=True)
        options.highlighted = next((n for n, answer in enumerate(self._answers) if answer == self._current), 0)
        yield options

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(self._answers[event.option_index])
