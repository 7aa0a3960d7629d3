"""Everything known about a protein, drawn along it."""

from collections.abc import Callable
from functools import partial

from rich.text import Text

from everestdb.database.facts import known_apart
from everestdb.database.queries import Row
from everestdb.exports.drawing.lanes import lanes
from everestdb.exports.drawing.regions import breaks
from everestdb.tui.drawing.charts import curve
from everestdb.tui.drawing.tracks import Track, Window, key
from everestdb.tui.drawing.words import ACCENT, fit, muted
from everestdb.tui.looks import looks_of
from everestdb.tui.widgets.drawing import Drawing

_TITLE_WIDTH = 13


class ProteinTracks(Drawing):
    def __init__(self) -> None:
        super().__init__()
        self.selected: Row | None = None
        self._protein: Row = {"length": 1}
        self._curve: list[float] = []
        self._magnification = 1
        self._middle = 0.0

    def show_protein(self, protein: Row, boundary_curve: list[float]) -> None:
        highest = max(boundary_curve, default=0) or 1
        self._protein, self._curve = protein, [share / highest for share in boundary_curve]
        self.show(self._draw_tracks)

    def select(self, domain: Row) -> None:
        self.selected = domain
        self._middle = (domain["seq_start"] + domain["seq_end"]) / 2
        self.redraw()

    def zoom(self, step: int) -> None:
        """In as far as one residue a cell, where the letters appear."""
        if step < 0:
            self._magnification = max(1, self._magnification // 2)
        elif self.window(self.size.width).scale > 1:
            self._magnification *= 2
        self.redraw()

    def pan(self, step: int) -> None:
        window = self.window(self.size.width)
        self._middle = window.start + window.width * window.scale * (0.5 + step / 4)
        self.redraw()

    def window(self, width: int) -> Window:
        cells, length = max(10, width - _TITLE_WIDTH), self._protein["length"]
        scale = max(1, length / cells / self._magnification)
        start = min(self._middle - cells * scale / 2, length + 1 - cells * scale)
        return Window(max(1, round(start)), scale, cells)

    def _draw_tracks(self, width: int) -> list[Text]:
        protein, window = self._protein, self.window(width)
        repeats = [span | {"name": f"unit {span['unit_length']}"} for span in protein["repeats"]]
        looks = looks_of(self)
        resolved = Track(window).backbone(protein["length"]).regions(protein["regions"])
        resolved.domains(protein["resolved"], looks).regions(breaks(protein)).overflow(protein["length"])
        marks = key(protein["domains"], protein["regions"] + breaks(protein), looks)
        domains = partial(Track.domains, looks=looks)
        letters = Text(protein["sequence"][int(window.start) - 1 :][: window.width])

        def stacked(draw: Callable[[Track, list[Row]], Track], spans: list[Row]) -> list[Text]:
            return [draw(Track(window), lane).text() for lane in lanes(spans)]

        tracks = {
            "": [self._ruler(window)],
            "Resolved": [resolved.text()],
            "All domains": stacked(domains, protein["domains"]),
            "Repeats": stacked(Track.brackets, repeats),
            "Known": stacked(Track.brackets, known_apart(protein)),
            "Domain ends": curve(window.peaks(self._curve), 2, "magenta") if any(self._curve) else [],
            "Sequence": [letters] if window.scale == 1 else [],
            "Key": list(marks.wrap(self.app.console, window.width)) if marks else [],
            "Alternatives": stacked(domains, protein["alternatives"]),  # Last, as they can fill the screen.
        }
        return [
            Text.assemble(fit(muted("" if n else title), _TITLE_WIDTH), line)
            for title, lines in tracks.items()
            for n, line in enumerate(lines)
        ]

    def _ruler(self, window: Window) -> Text:
        """The selected domain's stretch is underlined."""
        ruler = Track(window)
        if self.selected:
            cells = window.cells(self.selected["seq_start"], self.selected["seq_end"])
            ruler.write(cells.start, "▁" * len(cells), ACCENT)
        return ruler.ruler(self._protein["length"]).text()
