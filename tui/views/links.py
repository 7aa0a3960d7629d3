"""The families that a family sits beside, inside or around."""

from everestdb.database.facts import link_evidence
from everestdb.database.queries import Row
from everestdb.tui.drawing.words import family_link, family_words
from everestdb.tui.views.view import View
from everestdb.tui.widgets.table import Column, Table


class Links(View, Table):
    key = "l"
    when_empty = "No other family is linked to this one."
    family_column = "other_family"
    columns = (
        Column("This family", lambda row: row["link"].replace("_", " "), 16),
        Column("Family", lambda row: family_link(row["look"], by_id=True), 10),
        Column("Label", lambda row: family_words(row["look"])),
        Column("Domains", lambda row: f"{row['n_domains'] or 0:,}", 8, right=True),
        Column("Evidence", link_evidence, 17, right=True),
    )

    def fetch(self) -> list[Row]:
        return self.database.links(self.family_id)
