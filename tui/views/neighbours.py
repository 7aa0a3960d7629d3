"""The families on the genes around a family's."""

from everestdb.database.facts import gene_place
from everestdb.database.queries import Row
from everestdb.tui.drawing.words import family_link, family_words
from everestdb.tui.views.view import View
from everestdb.tui.widgets.table import Column, Table


class Neighbours(View, Table):
    key = "u"
    when_empty = "No family recurs on the genes near this one's. That takes input that gives the genes' places."
    family_column = "neighbour"
    columns = (
        Column("Gene", gene_place, 15),
        Column("Family", lambda row: family_link(row["look"], by_id=True), 10),
        Column("Label", lambda row: family_words(row["look"])),
        Column("Sources", lambda row: f"{row['n_sources']:,}", 7, right=True),
        Column("Share", lambda row: f"{row['share']:.0%}", 5, right=True),
        Column("Genes", lambda row: f"{row['n_genes']:,}", 6, right=True),
    )

    def fetch(self) -> list[Row]:
        return self.database.rows("gene_neighbours", family=self.family_id)
