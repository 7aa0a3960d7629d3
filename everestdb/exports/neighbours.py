"""The genes around each family's, as an editable picture."""

from typing import IO

from everestdb.exports import Selection
from everestdb.exports.drawing.gene_order import gene_order

MAX_FAMILIES = 100


def export(selection: Selection, handle: IO[str]) -> None:
    widespread = sorted(selection.gene_neighbours().items(), key=lambda item: -item[1][0]["n_sources"])
    handle.write(gene_order(widespread[:MAX_FAMILIES], selection.looks) + "\n")
