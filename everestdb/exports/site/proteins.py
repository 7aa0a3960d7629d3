"""The proteins' pages."""

from everestdb.database.facts import flagged, remarks
from everestdb.database.queries import Row
from everestdb.exports.drawing.diagram import diagram
from everestdb.exports.drawing.markup import Element, element
from everestdb.exports.drawing.regions import KINDS
from everestdb.exports.drawing.tables import Cell, table
from everestdb.exports.site.frame import PROTEINS_A_FILE, Site, figure


def write_proteins(site: Site) -> None:
    proteins = list(site.proteins.values())
    for first in range(0, len(proteins), PROTEINS_A_FILE):
        sections = (_section(site, protein) for protein in proteins[first : first + PROTEINS_A_FILE])
        site.write_page(site.protein_address(proteins[first]["protein"]).partition("#")[0], "Protein", *sections)


def _section(site: Site, protein: Row) -> Element:
    picture = diagram([("", protein)], site.looks, link_family=site.link_family, list_families=False)
    stretches = sorted(protein["resolved"] + protein["regions"], key=lambda span: span["seq_start"])
    columns = ("Start", "End", "Domain or region", "Description", "Confidence")
    return element(
        "section",
        element("h1", protein["protein"]),
        element("p", protein["description"]),
        element("p", f"{protein['length']:,} residues, from {protein['source']}", class_="faint"),
        figure(picture, "protein"),
        table(columns, (_stretch(site, span) for span in stretches)) if stretches else element("p", "No domains."),
        element("h2", "Sequence"),
        element("p", protein["sequence"], class_="sequence"),
        id=site.protein_address(protein["protein"]).partition("#")[2],
    )


def _stretch(site: Site, span: Row) -> list[Cell]:
    ends = [span["seq_start"], span["seq_end"]]
    if "kind" in span:
        return [*ends, element("span", KINDS[span["kind"]].words, class_="faint"), None, None]
    words = flagged(site.looks[span["family"]].label, remarks(span))
    return [*ends, site.family_tag(span["family"]), words, span["confidence"]]
