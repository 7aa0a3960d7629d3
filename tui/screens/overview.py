"""The database at a glance."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll

from everestdb.database.facts import orphaned_notes
from everestdb.database.queries import Row
from everestdb.exports.drawing.spread import interval
from everestdb.tui import exports
from everestdb.tui.drawing.charts import gauge, histogram
from everestdb.tui.drawing.words import ACCENT, counted, fit, muted, side_by_side
from everestdb.tui.exports import Export
from everestdb.tui.screens.page import Page
from everestdb.tui.widgets.drawing import Drawing
from everestdb.tui.widgets.family_table import FamilyTable

N_LARGEST = 30


class Overview(NamedTuple):
    totals: Row
    sizes: list[Row]
    lengths: list[Row]
    largest: list[Row]
    orphans: dict[str, str]


class OverviewPage(Page):
    section = "Overview"

    def content(self) -> ComposeResult:
        yield VerticalScroll(Drawing(lambda width: [muted("Loading…")], id="summary"), id="figures")
        yield FamilyTable()

    def fetch(self) -> Overview:
        database, rows = self.database, self.database.rows
        largest, orphans = database.families(limit=N_LARGEST), orphaned_notes(database)
        return Overview(database.totals(), rows("family_sizes"), rows("domain_lengths"), largest, orphans)

    def fill(self, overview: Overview) -> None:
        self.query_one("#summary", Drawing).show(lambda width: _summary(overview, width))
        table = self.query_one(FamilyTable)
        table.set_class(not overview.largest, "-empty")
        table.border_title = "Largest families"
        table.has_reference = overview.totals["n_reference_domains"] > 0
        table.show(overview.largest, cursor=table.cursor)
        (table if table.display else self.query_one("#figures")).focus()

    def exports(self) -> Sequence[Export]:
        return exports.of_database(self.database)


def _summary(overview: Overview, width: int) -> list[Text]:
    counts = _counts(overview.totals, width)
    counts += [
        Text(f"⚠ {title}, which g opens: {names}", "yellow") for title, names in overview.orphans.items() if names
    ]
    if not overview.totals["n_families"]:
        return [
            *counts,
            Text(),
            Text("This database has no families.", "bold"),
            Text("A family needs a stretch of sequence that recurs in several proteins."),
            Text("Build again with more proteins, or give it some with `everestdb add`."),
        ]
    half = (width - 3) // 2
    sizes = histogram("Families by number of domains", _bins(overview.sizes), half)
    lengths = histogram("Domains by length in residues", _bins(overview.lengths), half, "cyan")
    return [*counts, Text(), *_coverage(overview.totals, width), Text(), *side_by_side([sizes, lengths], half)]


def _counts(totals: Row, width: int) -> list[Text]:
    keys = {"protein": "n_proteins", "source": "n_sources", "residue": "n_residues", "domain": "n_domains"}
    counts = [counted(totals[key], noun) for noun, key in keys.items()]
    counts.append(counted(totals["n_families"], "family", "families"))
    if totals["n_reference_domains"]:
        counts.append(f"{totals['n_novel_families']:,} novel")
        if totals["n_unexamined_families"]:
            counts.append(f"{totals['n_unexamined_families']:,} unexamined")
    tiles = [[Text(number, f"bold {ACCENT}"), muted(noun)] for number, noun in map(str.split, counts)]
    return side_by_side(tiles, width // len(tiles), gap=0)


def _coverage(totals: Row, width: int) -> list[Text]:
    shares = [
        ("Proteins with a domain", totals["n_covered_proteins"] / totals["n_proteins"], ACCENT),
        ("Residues in a domain", totals["n_covered_residues"] / totals["n_residues"], ACCENT),
    ]
    if totals["n_reference_domains"]:
        shares.append(("… and in no known one", totals["n_beyond_residues"] / totals["n_residues"], "green"))
    return [
        Text.assemble(fit(label, 23), fit(f"{share:.0%}", 4, right=True), " ", gauge(share, max(1, width - 28), colour))
        for label, share, colour in shares
    ]


def _bins(rows: list[Row]) -> list[tuple[str, int]]:
    return [(interval(row["low"], row["high"]), row["n"]) for row in rows]
