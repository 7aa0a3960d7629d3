"""One Stockholm alignment a family."""

from typing import IO

from everestdb.database.alignment import padded
from everestdb.database.queries import Row
from everestdb.exports import Selection
from everestdb.exports.text import domain_name, not_a_comment, one_line, title


def export(selection: Selection, handle: IO[str]) -> None:
    for members in selection.alignments():
        write_family(members, handle)


def write_family(members: list[Row], handle: IO[str]) -> None:
    family = members[0]
    features = {
        "ID": family["family"],
        "DE": title(family),
        "CC": one_line(" ".join(f"{field.title()}: {family[field]}" for field in ("verdict", "note") if family[field])),
        "SQ": len(members),
    }
    rows = padded([member["aligned"] for member in members])
    names = [not_a_comment(domain_name(member)) for member in members]
    # Marks the consensus columns, so that `hmmbuild --hand` can keep them.
    match_states = "".join("." if letter == "." or letter.islower() else "x" for letter in rows[0])
    width = max(map(len, names))
    handle.write("# STOCKHOLM 1.0\n")
    handle.writelines(f"#=GF {tag} {text}\n" for tag, text in features.items() if text)
    for name, row in [*zip(names, rows, strict=True), ("#=GC RF", match_states)]:
        handle.write(f"{name:<{max(width, 7)}} {row}\n")
    handle.write("//\n")
