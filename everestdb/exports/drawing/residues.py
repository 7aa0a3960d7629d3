"""Residues of one kind share a colour, in the customary hues of alignment viewers."""

from typing import NamedTuple


class Tints(NamedTuple):
    behind: str  # Under a black letter.
    letter: str  # On white.


KINDS = {
    "AVILMFWC": Tints("#8fb4f2", "#2f6fb5"),
    "KR": Tints("#f29288", "#cc3b2e"),
    "DE": Tints("#d79bea", "#9c3fbf"),
    "NQST": Tints("#8fd694", "#2e8b47"),
    "G": Tints("#f2b573", "#dd7d1c"),
    "P": Tints("#e6dc6e", "#a89a00"),
    "HY": Tints("#74d3d1", "#14918f"),
}
TINTS = {residue: tints for residues, tints in KINDS.items() for residue in residues}
