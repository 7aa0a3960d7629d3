"""Confirm an edit of a family, or its undoing."""

from collections.abc import Callable, Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Input, Static

from everestdb.tui.dialogs.dialog import Dialog, field


class EditDialog(Dialog[Sequence[str]]):
    """`work` gets what was typed and answers with lines about the outcome. Without a `title` nothing is typed."""

    def __init__(
        self,
        verb: str,
        subject: str,
        about: str,
        work: Callable[[str], Sequence[str]],
        title: str = "",
        value: str = "",
    ) -> None:
        super().__init__(f"{verb} {subject}")
        self.verb, self._about, self._work, self._title, self._value = verb, about, work, title, value

    def fields(self) -> ComposeResult:
        yield Static(Text(self._about))
        if self._title:
            yield field(self._title, Input(self._value, compact=True))

    def submit(self) -> None:
        typed = "".join(box.value for box in self.query(Input)).strip()
        if typed or not self._title:
            self.answer_with(lambda: self._work(typed), "Working… The very first edit may have to compile kernels.")
