"""A family's members against its consensus."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType

from everestdb.database.alignment import conservation, match_columns
from everestdb.database.queries import Row
from everestdb.exports.drawing.residues import TINTS
from everestdb.tui.drawing.charts import curve
from everestdb.tui.drawing.tracks import Track, Window
from everestdb.tui.drawing.words import MUTED, filled, fit, muted, protein_link
from everestdb.tui.views.editing import Editing
from everestdb.tui.views.view import FamilyFacts

N_FOR_CONSERVATION = 1000


class Alignment(Editing):
    key = "a"
    heading_height = 5
    when_empty = "An alternative family has no model, and so no alignment. Its links lead to families that do."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "slide(1)", "Scroll", key_display="← →"),
        Binding("left", "slide(-1)", show=False),
    ]

    def load(self, facts: FamilyFacts) -> None:
        if self.n_rows and facts.family["consensus"] != self.family["consensus"]:
            self.n_rows = None  # The rows on screen are aligned to the model that an edit has replaced.
            self.mark = min(self.mark, len(facts.family["consensus"]))
        super().load(facts)

    def fetch(self) -> tuple[list[Row], list[float]]:
        first = self.database.alignment(self.family_id, N_FOR_CONSERVATION)
        return first, conservation([member["aligned"] for member in first])

    def fill(self, fetched: tuple[list[Row], list[float]]) -> None:
        first, self._conservation = fetched
        n_rows = self.family["n_domains"] + self.family["n_homologue_domains"] if first else 0
        self.show(first, n_rows, partial(self.database.alignment, self.family_id), self.cursor)

    def action_slide(self, step: int) -> None:
        self.scroll_to(x=self.scroll_offset.x + step * 20, animate=False)

    def reveal_mark(self) -> None:
        room = self.line_width - _name_width(self.line_width)
        self.scroll_to(x=max(self.mark - room, min(self.scroll_offset.x, self.mark - 1)), animate=False)
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if self.n_rows and offset and offset.y and (x := offset.x - _name_width(self.line_width)) > 0:
            self.action_mark(self.scroll_offset.x + x - self.mark)

    def overhang(self, width: int) -> int:
        return len(self.family["consensus"]) - (width - _name_width(width))

    def draw_heading(self, width: int) -> Sequence[Text]:
        consensus, columns = self.family["consensus"], self._columns(width)
        ruler = Track(Window(columns.start + 1, 1, width - _name_width(width))).ruler(len(consensus)).text()
        upper, lower = curve(self._conservation[columns], height=2)
        sample = f"of the best {N_FOR_CONSERVATION:,}" if self.family["n_domains"] > N_FOR_CONSERVATION else ""
        labelled = [
            (muted("column"), ruler),
            (Text("conservation", "bold"), upper),
            (muted(sample), lower),
            (Text("consensus", "bold"), self._marked(Text(consensus[columns], "bold"), columns)),
        ]
        keys = fit(muted(f"mark at {self.mark}"), 13) + self.hints()
        return [keys, *(Text.assemble(fit(label, _name_width(width)), line) for label, line in labelled)]

    def draw_row(self, member: Row, width: int) -> Sequence[Text]:
        columns = self._columns(width)
        residues, consensus = match_columns(member["aligned"])[columns], self.family["consensus"][columns]
        line = Text.assemble(
            *((residue, _style(residue, usual)) for residue, usual in zip(residues, consensus, strict=True))
        )
        for column in _before_insertions(member["aligned"]):
            if columns.start <= column < columns.stop:
                line.stylize("underline", column - columns.start, column - columns.start + 1)
        where = muted(f"/{member['seq_start']}-{member['seq_end']} ")
        name = (muted if member["outside"] else protein_link)(member["protein"])
        name.truncate(_name_width(width) - len(where), overflow="ellipsis")
        return [fit(name + where, _name_width(width)) + self._marked(line, columns)]

    def _marked(self, line: Text, columns: slice) -> Text:
        if self.mark > columns.start:
            line.stylize("reverse", self.mark - 1 - columns.start, self.mark - columns.start)
        return line

    def _columns(self, width: int) -> slice:
        return slice(self.scroll_offset.x, self.scroll_offset.x + width - _name_width(width))


def _name_width(width: int) -> int:
    return 24 if width < 100 else 36


def _style(residue: str, usual: str) -> Style | str:
    """Colour marks a residue of the same kind as the consensus, so a poor alignment looks bare."""
    tints = TINTS.get(residue)
    if tints and tints == TINTS.get(usual.upper()):
        return filled(tints.behind)
    return MUTED if residue == "-" else ""


def _before_insertions(aligned: str) -> set[int]:
    """The columns, from 0, that inserted residues follow."""
    inserted = [position for position, letter in enumerate(aligned) if letter.islower()]
    return {position - n_earlier - 1 for n_earlier, position in enumerate(inserted)}
