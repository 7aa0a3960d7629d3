"""The keys that mend a family, and the marked column that they start from."""

from collections.abc import Callable, Sequence
from types import ModuleType
from typing import TYPE_CHECKING, ClassVar, cast

from rich.text import Text
from textual.binding import Binding, BindingType

from everestdb.errors import EverestError, InputError
from everestdb.exports.text import domain_name
from everestdb.tui.background import in_background
from everestdb.tui.dialogs.edit import EditDialog
from everestdb.tui.drawing.words import ACCENT, explanation
from everestdb.tui.views.view import View

if TYPE_CHECKING:
    from everestdb.curation.outcome import Outcome
    from everestdb.tui.screens.page import Page

HINTS = {", .": "mark", "x": "cut", "( )": "ends", "d": "drop", "J": "join", "M": "merge", "z": "undo"}


class Editing(View):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("full_stop", "mark(1)", "Move the column mark", key_display=", .", show=False),
        Binding("comma", "mark(-1)", show=False),
        Binding("greater_than_sign", "mark(10)", "Move it by ten", key_display="< >", show=False),
        Binding("less_than_sign", "mark(-10)", show=False),
        Binding("x", "cut", "Cut after the mark", show=False),
        Binding("left_parenthesis", "ends(True)", "Start or end at the mark", key_display="( )", show=False),
        Binding("right_parenthesis", "ends(False)", show=False),
        Binding("d", "drop", "Drop the member", show=False),
        Binding("J", "join", "Join with a neighbour", show=False),
        Binding("M", "merge", "Merge a sister into it", show=False),
        Binding("z", "undo", "Undo the last action", show=False),
    ]

    mark = 1  # A column of the consensus, from 1.

    def reveal_mark(self) -> None:
        raise NotImplementedError

    def hints(self) -> Text:
        keys = (Text.assemble((key, f"bold {ACCENT}"), f" {does}") for key, does in HINTS.items())
        return Text("  ").join(keys)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return bool(self.n_rows) or action not in ("mark", "cut", "ends", "drop", "join", "merge")

    def action_mark(self, step: int) -> None:
        self.mark = max(1, min(self.mark + step, len(self.family["consensus"])))
        self.reveal_mark()

    def action_cut(self) -> None:
        def cut(typed: str) -> "Outcome":
            if not typed.isdecimal() or len(typed) > 9:
                raise InputError(f"{typed!r} is not a column.")
            return _actions().cut(self.database, self.family_id, int(typed))

        self._ask("Cut", "The columns after this one become a new family.", cut, "Column", str(self.mark))

    def action_ends(self, is_start: bool) -> None:
        def ends(typed: str) -> "Outcome":
            return _actions().ends(self.database, self.family_id, *_actions().parse_ends(typed))

        n_columns = len(self.family["consensus"])
        about = f"Keep these columns. Below 1 or above {n_columns} extends the model."
        self._ask("Set ends", about, ends, "Columns", f"{self.mark}-{n_columns}" if is_start else f"1-{self.mark}")

    def action_drop(self) -> None:
        if self.current:
            member = domain_name(self.current)
            about = f"Take {member} from the family."
            self._ask("Drop", about, lambda _: _actions().drop(self.database, self.family_id, member))

    def action_join(self) -> None:
        def ask(links: list[dict]) -> None:
            beside = [link for link in links if link["link"] in ("precedes", "follows")]
            usual = max(beside, key=lambda link: link["n_sequences"])["other_family"] if beside else ""
            self._ask("Join", "Make one domain of this family and one beside it.", join, "Family", usual)

        def join(other: str) -> "Outcome":
            return _actions().join(self.database, self.family_id, other)

        in_background(self, lambda: self.database.links(self.family_id), ask, group="edit")

    def action_merge(self) -> None:
        def merge(other: str) -> "Outcome":
            return _actions().merge(self.database, self.family_id, other)

        self._ask("Merge", "Take in the members of a sister family, whose id then ends.", merge, "Family")

    def action_undo(self) -> None:
        def ask(last: str) -> None:
            dialog = EditDialog("Undo", "", f"Take back: {last}", lambda _: _told(_actions().undo(self.database)))
            self.app.push_screen(dialog, self._after)

        def refuse(error: EverestError) -> None:
            self.notify(str(explanation(error)), markup=False, severity="warning")

        in_background(self, lambda: _actions().last_action(self.database), ask, refuse, group="edit")

    def _ask(self, verb: str, about: str, edit: Callable[[str], "Outcome"], title: str = "", value: str = "") -> None:
        dialog = EditDialog(verb, self.family_id, about, lambda typed: _told(edit(typed)), title, value)
        self.app.push_screen(dialog, self._after)

    def _after(self, lines: Sequence[str] | None) -> None:
        if lines:
            self.notify("\n".join(lines), markup=False, timeout=15)
            cast("Page", self.screen).after_edit(True)


def _actions() -> ModuleType:
    from everestdb.curation import actions  # It brings in Polars, which the first screen does without.

    return actions


def _told(outcome: "Outcome") -> list[str]:
    return [outcome.action, *outcome.lines]
