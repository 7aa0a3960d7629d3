"""One family as aligned FASTA, for a tree."""

from typing import IO

from everestdb.database.alignment import padded
from everestdb.database.queries import Row
from everestdb.exports import Selection


def write_family(selection: Selection, members: list[Row], handle: IO[str]) -> None:
    for member, row in zip(members, padded([member["aligned"] for member in members]), strict=True):
        handle.write(f">{selection.leaf(member)}\n{row.upper().replace('.', '-')}\n")
