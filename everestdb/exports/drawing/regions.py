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


def kinds_among(regions: Iterable[Row]) -> list[str]:
    """In the order of a legend."""
    present = {region["kind"] for region in regions}
    return [kind for kind in KINDS if kind in present]
