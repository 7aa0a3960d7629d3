"""One family as A3M, for a structure predictor: it folds the first sequence, which may have no gaps."""

import re
from typing import IO

from everestdb.database.alignment import along_first, match_columns
from everestdb.database.queries import Row
from everestdb.exports import Selection

_UNUSUAL = re.compile("[^ACDEFGHIKLMNPQRSTVWY]")


def write_family(selection: Selection, members: list[Row], handle: IO[str]) -> None:
    first = representative(members)
    members = [first, *(member for member in members if member is not first)]
    for member, row in zip(members, along_first([member["aligned"] for member in members]), strict=True):
        handle.write(f">{selection.leaf(member)}\n{row}\n")


def representative(members: list[Row]) -> Row:
    """One of the user's own that can be folded, scores well, and has the model's columns and little else."""

    def merit(member: Row) -> tuple[bool, float]:
        n_matched = len(match_columns(member["aligned"]).replace("-", ""))
        return not _UNUSUAL.search(member["residues"]), member["bit_score"] * (n_matched / len(member["aligned"])) ** 2

    return max((member for member in members if not member.get("outside")), key=merit)
