"""Architectures drawn to scale, as an editable picture."""

from typing import IO

from everestdb.exports import Selection
from everestdb.exports.drawing.diagram import commonest, diagram

MAX_ROWS = 300  # With its legend, a taller picture would pass what renderers accept.


def export(selection: Selection, handle: IO[str]) -> None:
    proteins = sorted(selection.architectures(), key=lambda protein: [span["family"] for span in protein["resolved"]])
    heading = f"Domain architectures of {len(proteins):,} protein{'' if len(proteins) == 1 else 's'}"
    rows = [(protein["protein"], protein) for protein in proteins]
    if len(rows) > MAX_ROWS:
        examples = commonest(proteins)
        rows = [(f"{protein['protein']} ({n:,})", protein) for protein, n in examples[:MAX_ROWS]]
        heading += f": an example of the {len(rows)} commonest of {len(examples):,}, with how many proteins have it"
    handle.write(diagram(rows, selection.looks, heading) + "\n")
