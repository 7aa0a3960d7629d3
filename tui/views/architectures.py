"""The chains of domains that a family occurs in, commonest first."""

from collections.abc import Sequence
from itertools import groupby

from rich.text import Text

from everestdb.database.queries import Row
from everestdb.exports.drawing.looks import Looks
from everestdb.exports.drawing.regions import breaks
from everestdb.tui.drawing.charts import bar
from everestdb.tui.drawing.tracks import Track, Window
from everestdb.tui.drawing.words import counted, family_link, fit, muted, protein_link
from everestdb.tui.links import Link
from everestdb.tui.looks import looks_of
from everestdb.tui.views.view import View

_COUNT_WIDTH = 13


class Architectures(View):
    key = "c"
    row_height = 2

    def fetch(self) -> list[Row]:
        return self.database.architectures(self.family_id)

    def fill(self, architectures: list[Row]) -> None:
        # The common ones set the scale, or one giant protein would shrink them all.
        self._longest = max((row["protein_length"] for row in architectures[:10]), default=1)
        self.explain_marks(architectures)
        super().fill(architectures)

    def links(self) -> list[Link]:
        """The example first: the chain often starts with this very family."""
        return sorted(super().links(), key=lambda link: link.kind != "protein")

    def draw_heading(self, width: int) -> Sequence[Text]:
        title = f"{counted(self.n_rows or 0, 'architecture')}, each with an example"
        return [*self.marks, Text.assemble(fit("Proteins", _COUNT_WIDTH), title, style="bold")]

    def draw_row(self, row: Row, width: int) -> Sequence[Text]:
        share, cells = row["n_proteins"] / self.family["n_proteins"], max(10, width - _COUNT_WIDTH)
        example = Text.assemble(protein_link(row["protein"]), muted(f" {row['protein_length']:,} aa"))
        example.truncate(cells // 2, overflow="ellipsis")
        track = Track(Window(1, self._longest / cells, cells)).backbone(row["protein_length"])
        track.regions(row["regions"]).domains(row["resolved"], looks_of(self)).regions(breaks(row))
        count = Text.assemble(fit(f"{row['n_proteins']:,}", 6), fit(muted(f"{share:.0%}"), 4, right=True))
        chain = _chain(row["families"], looks_of(self))
        return [
            Text.assemble(fit(count, _COUNT_WIDTH), fit(chain, cells - example.cell_len - 1), " ", example),
            Text.assemble(fit(bar(share, 10), _COUNT_WIDTH), track.overflow(row["protein_length"]).text()),
        ]


def _chain(families: list[str], looks: Looks) -> Text:
    runs = ((family, len(list(run))) for family, run in groupby(families))
    return Text(" ").join(family_link(looks[family]) + muted(f" x{n}" if n > 1 else "") for family, n in runs)
