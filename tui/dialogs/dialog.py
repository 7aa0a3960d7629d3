"""The box that all dialogs share."""

from collections.abc import Callable
from typing import ClassVar, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Button, Label, Static

from everestdb.errors import EverestError
from everestdb.tui.background import in_background
from everestdb.tui.drawing.words import ERROR, explanation, muted

Answer = TypeVar("Answer")


class Dialog(ModalScreen[Answer | None]):
    """Escape answers None. Enter in a text box, or the button named `verb`, calls `submit`."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss"),
        # With priority the focus moves at once, so letters that arrive in the same burst reach the next box.
        Binding("tab", "app.focus_next", priority=True),
        Binding("down", "app.focus_next"),
        Binding("up", "app.focus_previous"),
    ]
    verb = ""

    def __init__(self, heading: str) -> None:
        super().__init__()
        self._heading = heading
        self._busy = False

    def fields(self) -> ComposeResult:
        raise NotImplementedError

    def submit(self) -> None:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with Vertical(id="box") as box:
            box.border_title = Text(self._heading)
            box.border_subtitle = f"⏎ {self.verb.lower()} · esc cancel" if self.verb else "esc close"
            yield from self.fields()
            if self.verb:
                yield Static(id="message")
                with Horizontal(id="buttons"):
                    yield Button(self.verb, "primary", id="submit", compact=True)
                    yield Button("Cancel", id="cancel", compact=True)

    def action_submit(self) -> None:
        if not self._busy:
            self.submit()

    def on_input_submitted(self) -> None:
        self.action_submit()

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "submit":
            self.action_submit()
        else:
            self.dismiss(None)

    def answer_with(self, work: Callable[[], Answer], meanwhile: str) -> None:
        """Close with the result of the work. If it fails, stay open with what was typed."""
        self._busy = True
        self.query_one("#message", Static).update(muted(meanwhile))
        in_background(self, work, self.dismiss, self.complain)

    def complain(self, error: EverestError) -> None:
        self._busy = False
        self.query_one("#message", Static).update(Text.assemble(explanation(error), style=ERROR))


def field(title: str, widget: Widget) -> Horizontal:
    return Horizontal(Label(title), widget, classes="field")
