"""Architectures as a protein-domain dataset for iTOL."""

from collections import Counter
from itertools import chain
from typing import IO

from everestdb.database.queries import Row
from everestdb.exports import Selection
from everestdb.exports.drawing.looks import Look
from everestdb.exports.text import not_a_comment

MAX_LEGEND_ENTRIES = 30


def export(selection: Selection, handle: IO[str]) -> None:
    leaves = proteins = {protein["protein"]: protein for protein in selection.architectures()}
    if selection.by_domain:
        leaves = {selection.leaf(row): proteins[row["protein"]] for row in selection.domains().iter_rows(named=True)}
        for row in chain.from_iterable(selection.homologues().values()):
            leaves[selection.leaf(row)] = {"length": row["protein_length"], "resolved": [row]}
    uses = Counter(span["family"] for protein in leaves.values() for span in protein["resolved"])
    legend = [selection.looks[family] for family, _ in sorted(uses.most_common(MAX_LEGEND_ENTRIES))]
    lines = [["DATASET_DOMAINS"], ["SEPARATOR TAB"], ["DATASET_LABEL", "everestdb domains"], ["COLOR", "#555555"]]
    if legend:
        lines += [
            ["LEGEND_TITLE", "Families"],
            ["LEGEND_SHAPES", *map(_shape, legend)],
            ["LEGEND_COLORS", *(look.colour for look in legend)],
            ["LEGEND_LABELS", *(f"{look.name_and_id} {look.label}" for look in legend)],
        ]
    lines.append(["DATA"])
    for leaf, protein in leaves.items():
        domains = (_domain(span, selection.looks[span["family"]]) for span in protein["resolved"])
        lines.append([not_a_comment(leaf), str(protein["length"]), *domains])
    handle.writelines("\t".join(line) + "\n" for line in lines)


def _shape(look: Look) -> str:
    return "HH" if look.novel else "RE"  # A hexagon or a rectangle, as in our own pictures.


def _domain(span: Row, look: Look) -> str:
    name = look.name.replace("|", "/")  # The format cannot escape its separator.
    return f"{_shape(look)}|{span['seq_start']}|{span['seq_end']}|{look.colour}|{name}"
