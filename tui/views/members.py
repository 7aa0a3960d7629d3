"""A family's members within their proteins, on one scale and lined up on the domain's start."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar, NamedTuple

from rich.style import Style
from rich.text import Text
from textual.binding import Binding, BindingType

from everestdb.database.facts import known_apart
from everestdb.database.queries import Row
from everestdb.exports.drawing.regions import breaks
from everestdb.tui.drawing.tracks import Track, Window
from everestdb.tui.drawing.words import confidence_text, fit, muted, protein_link
from everestdb.tui.looks import looks_of
from everestdb.tui.views.view import View
from everestdb.tui.widgets.rows import PAGE_SIZE

ZOOM_STEP = 1.5
LONGEST_FLANK = 2.5  # In domain lengths. Beyond it the domain itself would shrink to nothing.


class _Layout(NamedTuple):
    """The widths of a line's three parts."""

    caption: int
    diagram: int
    description: int

    def scored(self, name: Text, residues: str, bits: str, confidence: Text) -> Text:
        scores = Text.assemble(f" {residues} {bits:>4}", " " if confidence else "", confidence)
        return fit(name, self.caption - len(scores)) + scores

    def line(self, caption: Text, track: Track, description: str | Text = "") -> Text:
        return Text(" ").join([fit(caption, self.caption), track.text(), fit(description, self.description - 1)])


class Members(View):
    key = "m"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("plus,equals_sign", "zoom(1)", "Zoom", key_display="+ -"),
        Binding("minus", "zoom(-1)", show=False),
        Binding("left", "pan(-1)", "Move along the proteins", key_display="← →", show=False),
        Binding("right", "pan(1)", show=False),
    ]

    _has_confidence = False
    zoom = 1.0
    pan = 0.0  # In widths of the unzoomed view.

    def fetch(self) -> list[Row]:
        return self.database.members(self.family_id, PAGE_SIZE)

    def fill(self, first: list[Row]) -> None:
        self.row_height = 2 if any(map(known_apart, first)) else 1
        self._has_confidence = any(member["confidence"] is not None for member in first)
        self.explain_marks(first)
        self.show(first, self.family["n_domains"], partial(self.database.members, self.family_id), self.cursor)

    def action_zoom(self, step: int) -> None:
        self.zoom = min(ZOOM_STEP**6, max(ZOOM_STEP**-10, self.zoom * ZOOM_STEP**step))
        self.redraw()

    def action_pan(self, step: int) -> None:
        self.pan += step / self.zoom / 5
        self.redraw()

    def draw_heading(self, width: int) -> Sequence[Text]:
        layout = self._widths(width)
        ruler = Track(self._window(0, layout.diagram)).ruler(length=10**9)
        titles = layout.scored(Text("Protein"), "Residues", "Bits", Text("Conf" if self._has_confidence else ""))
        heading = layout.line(titles, ruler, "Description")
        heading.stylize("bold", 0, layout.caption)
        heading.stylize("bold", layout.caption + 1 + layout.diagram)
        return [*self.marks, heading]

    def draw_row(self, member: Row, width: int) -> Sequence[Text]:
        start, end, length = member["seq_start"], member["seq_end"], member["protein_length"]
        layout = self._widths(width)
        window = self._window(start, layout.diagram)
        track, looks = Track(window).backbone(length).regions(member["regions"]), looks_of(self)
        track.domains(_outside(member["resolved"], start, end), looks)
        track.domains([member | {"family": self.family_id}], looks, Style(bold=True))
        track.regions(breaks(member)).overflow(length)
        bits = "" if member["bit_score"] is None else f"{member['bit_score']:.0f}"
        caption = layout.scored(protein_link(member["protein"]), f"{start}-{end}", bits, confidence_text(member))
        description = muted(member["description"])
        lines = [layout.line(caption, track, description)]
        if self.row_height == 2:
            lines.append(layout.line(description, Track(window).brackets(known_apart(member))))
        return lines

    def _widths(self, width: int) -> _Layout:
        """With a second line for known domains, the description goes under the name."""
        caption = 36 if width < 100 else 48
        description = width // 4 if width >= 130 and self.row_height == 1 else 0
        return _Layout(caption, max(10, width - caption - 1 - description), description)

    def _window(self, anchor: int, cells: int) -> Window:
        """Wide enough for the flanks of most members."""
        length = self.spread["length"].quantile(0.9)
        before, after = (
            min(self.spread[flank].quantile(0.8), LONGEST_FLANK * length) + length / 10
            for flank in ("flank_before", "flank_after")
        )
        whole = before + length + after
        scale = whole / self.zoom / cells
        middle = anchor - before + whole * (0.5 + self.pan)
        # A whole number of cells from the anchor, so that all members start in the same column.
        return Window(anchor - round((anchor - middle) / scale + cells / 2) * scale, scale, cells)


def _outside(spans: list[Row], start: int, end: int) -> list[Row]:
    """The parts of the spans that lie before `start` or after `end`."""
    before = [span | {"seq_end": min(span["seq_end"], start - 1)} for span in spans if span["seq_start"] < start]
    after = [span | {"seq_start": max(span["seq_start"], end + 1)} for span in spans if span["seq_end"] > end]
    return before + after
