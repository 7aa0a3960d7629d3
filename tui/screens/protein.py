"""One protein: its tracks, its domains and its sequence."""

from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, VerticalScroll

from everestdb.database import browsing
from everestdb.database.facts import remarks
from everestdb.database.queries import Database, Row
from everestdb.tui import exports
from everestdb.tui.drawing.words import confidence_text, counted, facts, family_link, family_words, muted
from everestdb.tui.exports import Export
from everestdb.tui.links import Link
from everestdb.tui.screens.page import Page
from everestdb.tui.widgets.drawing import Drawing
from everestdb.tui.widgets.protein_tracks import ProteinTracks
from everestdb.tui.widgets.residues import Residues
from everestdb.tui.widgets.table import Column, Table


def _role(domain: Row) -> Text:
    if "resolved_start" not in domain:
        return muted("alternative")
    if domain["rejected"]:
        return muted("rejected")
    return muted("overlapped") if domain["resolved_start"] is None else Text(", ".join(remarks(domain)) or "resolved")


class DomainTable(Table):
    when_empty = "No domain was found on this protein."
    columns = (
        Column("Family", lambda row: family_link(row["look"], by_id=True), 10),
        Column("Residues", lambda row: f"{row['seq_start']}-{row['seq_end']}", 11, right=True),
        Column("Label", lambda row: family_words(row["look"])),
        Column("Role", _role, 11),
        Column("Conf", confidence_text, 4, right=True),
        Column("Bits", lambda row: f"{row['bit_score']:.0f}" if "bit_score" in row else "", 4, right=True),
        Column("E-value", lambda row: f"{row['evalue']:.0e}" if "evalue" in row else "", 7, right=True),
        Column("Support", lambda row: f"{row['support']:.0%}" if "support" in row else "", 7, right=True, needs=90),
    )


class ProteinPage(Page):
    AUTO_FOCUS = "DomainTable"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("plus,equals_sign", "zoom(1)", "Zoom", key_display="+ -"),
        Binding("minus", "zoom(-1)", show=False),
        Binding("right", "pan(1)", "Move along the protein", key_display="← →", show=False, priority=True),
        Binding("left", "pan(-1)", show=False, priority=True),
        Binding("Y", "copy_sequence", "Copy sequence"),
        Binding("d", "copy_domain", "Copy the domain's residues", show=False),
    ]

    def __init__(self, database: Database, subject: Link) -> None:
        super().__init__(database, subject)
        self.key = subject.key
        self.protein: Row | None = None
        self.tracks, self.domains, self.residues = ProteinTracks(), DomainTable(), Residues()

    def content(self) -> ComposeResult:
        yield Drawing(lambda width: [Text(self.key, "bold"), muted("Loading…")], id="heading")
        yield VerticalScroll(self.tracks, id="tracks")
        yield Container(self.domains, self.residues, id="details")

    def fetch(self) -> tuple[Row, list[float]]:
        protein = self.database.protein(self.key)
        return protein, browsing.boundary_curve(protein)

    def fill(self, fetched: tuple[Row, list[float]]) -> None:
        protein, curve = fetched
        self.protein = protein
        self.query_one("#heading", Drawing).show(lambda width: self._heading(protein, width))
        self.tracks.show_protein(protein, curve)
        self.residues.show_protein(protein)
        self.domains.show(protein["domains"] + protein["alternatives"], cursor=self.domains.cursor)

    def exports(self) -> Sequence[Export]:
        return exports.of_protein(self.protein) if self.protein else []

    def on_rows_moved(self) -> None:
        if (domain := self.domains.current) and domain is not self.tracks.selected:
            self.tracks.select(domain)
            self.residues.select(domain)

    def action_zoom(self, step: int) -> None:
        self.tracks.zoom(step)

    def action_pan(self, step: int) -> None:
        self.tracks.pan(step)

    def action_copy_sequence(self) -> None:
        if self.protein:
            self.copy(self.protein["sequence"], counted(self.protein["length"], "residue"))

    def action_copy_domain(self) -> None:
        if self.protein and (domain := self.domains.current):
            start, end = domain["seq_start"], domain["seq_end"]
            self.copy(self.protein["sequence"][start - 1 : end], f"residues {start}-{end}")

    def _heading(self, protein: Row, width: int) -> list[Text]:
        covered = sum(span["seq_end"] - span["seq_start"] + 1 for span in protein["resolved"]) / protein["length"]
        title = facts(
            Text(protein["protein"], "bold"),
            counted(protein["length"], "residue"),
            f"{covered:.0%} in domains",
            protein["source"],
        )
        return [title, *Text(protein["description"]).wrap(self.app.console, width)[:2]]
