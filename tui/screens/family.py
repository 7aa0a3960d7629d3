"""One family: its facts above, and one view of it below."""

from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container

from everestdb.database import browsing
from everestdb.database.facts import best_match, is_given, is_its_match, level
from everestdb.database.queries import Database, Row
from everestdb.exports.drawing.looks import Look
from everestdb.tui import exports
from everestdb.tui.background import in_background
from everestdb.tui.dialogs.verdict import VerdictDialog
from everestdb.tui.drawing.words import counted, facts, family_words, filled, fit, muted, tab_strip, verdict_text
from everestdb.tui.exports import Export
from everestdb.tui.links import Link
from everestdb.tui.screens.page import Page
from everestdb.tui.views.alignment import Alignment
from everestdb.tui.views.architectures import Architectures
from everestdb.tui.views.boundaries import Boundaries
from everestdb.tui.views.links import Links
from everestdb.tui.views.members import Members
from everestdb.tui.views.neighbours import Neighbours
from everestdb.tui.views.origin import Origin
from everestdb.tui.views.view import FamilyFacts, View
from everestdb.tui.widgets.drawing import Drawing
from everestdb.tui.widgets.rows import Rows

VIEWS: dict[str, type[View]] = {
    view.__name__: view for view in (Members, Alignment, Boundaries, Architectures, Links, Neighbours, Origin)
}


class FamilyPage(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "next_view(1)", "View", key_display="tab"),
        Binding("shift+tab", "next_view(-1)", show=False),
        *(Binding(view.key, f"view('{name}')", name, show=False) for name, view in VIEWS.items()),
        Binding("v", "judge", "Verdict"),
        Binding("n", "next_family(1)", "Next"),
        Binding("p", "next_family(-1)", "Previous in the list", show=False),
        Binding("Y", "copy_sequence", "Copy the member or consensus", show=False),
    ]

    def __init__(self, database: Database, subject: Link, view: str = "Members") -> None:
        super().__init__(database, subject)
        self.key = subject.key
        self.view = view
        self.facts: FamilyFacts | None = None
        self._views: dict[str, View] = {}

    def content(self) -> ComposeResult:
        yield Drawing(lambda width: [Text(self.key, "bold"), muted("Loading…")], id="heading")
        yield Drawing(self._draw_tabs, id="tabs")
        yield Container(id="views")

    def fetch(self) -> FamilyFacts:
        family = self.database.family(self.key)
        return FamilyFacts(family, browsing.spread(self.database, family["family"]))

    def fill(self, fetched: FamilyFacts) -> None:
        self.facts, look = fetched, self.browser.looks[fetched.family["family"]]
        self.query_one("#heading", Drawing).show(lambda width: _heading(fetched, look, width))
        self.action_view(self.view)
        self.refresh_bindings()

    def exports(self) -> Sequence[Export]:
        return exports.of_family(self.facts.family) if self.facts and not self.facts.family["orphaned"] else []

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return self.browser.families.is_on(self.key) if action == "next_family" else True

    def action_view(self, name: str) -> None:
        """A view is made, and asks the database, only when it is first wanted."""
        self.view = name
        self.query_one("#tabs", Drawing).redraw()
        if (facts := self.facts) is None:
            return
        if name not in self._views:
            self._views[name] = VIEWS[name](self.database)
            self.query_one("#views").mount(self._views[name])
        view = self._views[name]
        for other in self._views.values():
            other.display = other is view
        view.focus()
        view.load(facts)

    def action_next_view(self, step: int) -> None:
        names = list(VIEWS)
        self.action_view(names[(names.index(self.view) + step) % len(names)])

    def action_next_family(self, step: int) -> None:
        if family := self.browser.families.advance(step):
            self.browser.visit(FamilyPage(self.database, Link("family", family), self.view))

    def action_judge(self) -> None:
        if self.facts:
            self.app.push_screen(VerdictDialog(self.database, self.facts.family), self.after_edit)

    def action_copy_sequence(self) -> None:
        member = self.focused.current if isinstance(self.focused, Rows) else None
        if member and "seq_start" in member:
            start, end = member["seq_start"], member["seq_end"]
            in_background(
                self,
                lambda: self.database.protein(member["protein"])["sequence"][start - 1 : end],
                lambda residues: self.copy(residues, f"{member['protein']}/{start}-{end}"),
                group="copy",
            )
        elif self.facts and self.facts.family["consensus"]:
            self.copy(self.facts.family["consensus"], "the consensus")

    def _draw_tabs(self, width: int) -> list[Text]:
        return [tab_strip(((view.key, name, f"screen.view('{name}')") for name, view in VIEWS.items()), self.view)]


def _heading(about: FamilyFacts, look: Look, width: int) -> list[Text]:
    family = about.family
    title = Text.assemble((f" {look.family} ", filled(look.colour, look.ink)), " ", family_words(look))
    verdict = verdict_text(family["verdict"])
    sizes = facts(
        f"{counted(family['n_domains'], 'domain')} in {counted(family['n_proteins'], 'protein')}",
        counted(family["n_sources"], "source"),
        f"length {family['median_length']:,}",
        None if family["orphaned"] else f"confidence {family['confidence']:.2f}",
    )
    warnings = ", ".join(browsing.warnings(family, about.spread["length"]))
    remarks = Text(f"⚠ {warnings}", "yellow") if warnings else muted("no warnings")
    standing = facts("alternative family" if family["alternative"] else None, _match(family), remarks)
    if family["orphaned"]:
        standing = Text(f"⚠ {level(family)}", "yellow")
    lines = [fit(title, width - verdict.cell_len - 1) + " " + verdict, sizes, standing]
    return [*lines, Text(f"“{family['note']}”", "italic")] if family["note"] else lines


def _match(family: Row) -> Text | None:
    if not (match := best_match(family)):
        return None
    if is_its_match(family) and not is_given(family):
        return Text.assemble("is ", (match, "bold"))
    return Text(match, "bold green" if family["novel"] else "")
