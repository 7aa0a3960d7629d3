"""The stretches that are not domains: what each kind is called, and how it is drawn."""

from collections.abc import Iterable
from typing import NamedTuple

from everestdb.database.queries import Row


class Kind(NamedTuple):
    words: str
    character: str  # In a terminal.
    colour: str  # In a picture.


KINDS = {
    "signal_peptide": Kind("signal peptide", "»", "#c2571a"),
    "membrane": Kind("membrane helix", "╫", "#3e4c59"),
    "coiled_coil": Kind("coiled coil", "§", "#1f7a5c"),
    "low_complexity": Kind("low complexity", ":", "#2f6fb5"),
    "disorder": Kind("disorder", "~", "#616e7c"),
    "linker": Kind("linker", "╌", "#616e7c"),
}
MARKS = KINDS | {"break": Kind("missing end", "/", "#1f2933")}


def breaks(protein: Row) -> list[Row]:
    """Where a fragment lacks an end, as spans of one residue. They are drawn over the domains that they cut short."""
    ends = {"partial_start": 1, "partial_end": protein.get("protein_length") or protein["length"]}
    return [{"kind": "break", "seq_start": at, "seq_end": at} for end, at in ends.items() if protein.get(end)]


def marks(protein: Row) -> list[Row]:
    return protein["regions"] + breaks(protein)


def kinds_among(spans: Iterable[Row]) -> list[str]:
    """In the order of a legend."""
    present = {span["kind"] for span in spans}
    return [kind for kind in MARKS if kind in present]
