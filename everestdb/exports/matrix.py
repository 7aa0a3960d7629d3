"""Families by sources: how many domains each source has, or whether it has any."""

from collections import Counter
from typing import IO

from everestdb.exports import Selection
from everestdb.exports.delimited import write_delimited


def export(selection: Selection, handle: IO[str]) -> None:
    sources = [row["source"] for row in selection.database.rows("sources")]
    counts = Counter(selection.domains().select("family", "source").iter_rows())

    def cell(family: str, source: str) -> str:
        return str(min(1, counts[family, source]) if selection.presence else counts[family, source])

    families = selection.families or sorted({family for family, _ in counts})
    rows = ([family, *(cell(family, source) for source in sources)] for family in families)
    write_delimited(["family", *sources], rows, handle)
