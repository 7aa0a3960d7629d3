"""Architectures as a protein-domain dataset for iTOL."""

from collections import Counter
from typing import IO

from everestdb.database.queries import Row
from everestdb.exports import Selection
from everestdb.exports.drawing.colours import family_colour
from everestdb.exports.text import domain_name, not_a_comment, one_line, title

MAX_LEGEND_ENTRIES = 30


def export(selection: Selection, handle: IO[str]) -> None:
    proteins = {protein["protein"]: protein for protein in selection.architectures()}
    leaves = proteins
    if selection.by_domain:
        leaves = {domain_name(row): proteins[row["protein"]] for row in selection.domains().iter_rows(named=True)}
    spans = [span for protein in leaves.values() for span in protein["resolved"]]
    titles = {span["family"]: title(span) for span in spans}
    legend = sorted(family for family, _ in Counter(span["family"] for span in spans).most_common(MAX_LEGEND_ENTRIES))
    lines = [["DATASET_DOMAINS"], ["SEPARATOR TAB"], ["DATASET_LABEL", "everestdb domains"], ["COLOR", "#555555"]]
    if legend:
        lines += [
            ["LEGEND_TITLE", "Families"],
            ["LEGEND_SHAPES", *["RE"] * len(legend)],
            ["LEGEND_COLORS", *map(family_colour, legend)],
            ["LEGEND_LABELS", *(f"{family} {titles[family]}" for family in legend)],
        ]
    lines.append(["DATA"])
    lines += [[not_a_comment(leaf), str(row["length"]), *map(_shape, row["resolved"])] for leaf, row in leaves.items()]
    handle.writelines("\t".join(line) + "\n" for line in lines)


def _shape(span: Row) -> str:
    label = one_line(span["name"] or span["family"]).replace("|", "/")  # The format cannot escape its separator.
    return f"RE|{span['seq_start']}|{span['seq_end']}|{family_colour(span['family'])}|{label}"
