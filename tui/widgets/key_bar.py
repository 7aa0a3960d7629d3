"""The line of keys below every page."""

from rich.text import Text

from everestdb.tui.drawing.words import ACCENT
from everestdb.tui.widgets.drawing import Drawing


class KeyBar(Drawing):
    """Textual's Footer mounts a widget a key at each change of focus, which is slower than drawing most pages."""

    def __init__(self) -> None:
        super().__init__(self._draw_keys)

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.redraw())

    def _draw_keys(self, width: int) -> list[Text]:
        hints: dict[str, Text] = {}
        for _, binding, enabled, _ in self.screen.active_bindings.values():
            if binding.show and enabled and binding.action not in hints:
                hint = Text.assemble((self.app.get_key_display(binding), f"bold {ACCENT}"), " ", binding.description)
                hint.apply_meta({"@click": f"app.simulate_key({binding.key!r})"})
                hints[binding.action] = hint
        gap = (width - 1 - sum(map(len, hints.values()))) // max(1, len(hints) - 1)
        return [Text.assemble(" ", Text(" " * max(1, min(3, gap))).join(hints.values()))]
