"""One self-contained HTML page about a database."""

from importlib import resources
from typing import IO

from everestdb.database import facts
from everestdb.database.queries import Database, Row
from everestdb.exports import Selection, methods
from everestdb.exports.drawing.charts import HEIGHT, WIDTH, bar_chart
from everestdb.exports.drawing.diagram import BOX_HEIGHT, family_tag, key, track
from everestdb.exports.drawing.markup import Element, element, html_page, moved, picture
from everestdb.exports.drawing.tables import Cell, facts_table, orphaned_notes, table

N_FAMILIES = 25
TRACK_WIDTH = 260
MAX_DEPTH = 6


def export(selection: Selection, handle: IO[str]) -> None:
    database = selection.database
    totals = database.totals()
    heading = f"Domain families of {database.path.name}"
    style = resources.files("everestdb.exports.drawing").joinpath("pages.css").read_text(encoding="utf-8")
    body = [
        element("h1", heading),
        facts_table(facts.contents(totals) | facts.beyond_reference(totals)),
        element("h2", "Sizes, lengths and coverage"),
        *(picture(WIDTH, HEIGHT, *chart) for chart in _charts(database, totals)),
        element("h2", "The largest families"),
        _families(selection, database.families(), "Best known match"),
        element("h2", "Novel families"),
        _families(selection, database.rows("novel_families", limit=None), "Usual neighbours")
        if totals["n_reference_domains"]
        else element("p", "There is no reference to compare with. everestdb annotate attaches one."),
        *orphaned_notes(selection.orphans),
        element("h2", "The run"),
        facts_table(facts.provenance(database, with_folders=False)),
        element("h3", "Stages"),
        facts_table({row["stage"]: facts.seconds(row) for row in database.rows("stage_times")}),
        element("h2", "Methods"),
        *(element("p", block) for block in methods.blocks(selection)),
    ]
    handle.write(html_page(heading, [element("style", Element(style))], *body))


def _charts(database: Database, totals: Row) -> list[list[Element]]:
    depths = [totals["n_residues"] - totals["n_covered_residues"]] + [0] * MAX_DEPTH
    for row in database.rows("residue_depths"):
        depths[min(row["depth"], MAX_DEPTH)] += row["n"]
    shares = [100 * n / totals["n_residues"] for n in depths]
    labels = [*map(str, range(MAX_DEPTH)), f"{MAX_DEPTH}+"]
    return [
        _histogram("Family size", "Domains in the family", "Families", database.rows("family_sizes")),
        _histogram("Domain length", "Residues", "Domains", database.rows("domain_lengths")),
        bar_chart("Coverage", "Domains over a residue", "% of residues", labels, {"": shares}, edges=False),
    ]


def _histogram(heading: str, x_name: str, y_name: str, bins: list[Row]) -> list[Element]:
    counts = {row["high"] + 1: 0 for row in bins} | {row["low"]: row["n"] for row in bins}  # Keeps the gaps.
    edges = sorted(counts)
    return bar_chart(
        heading, x_name, y_name, list(map(str, edges)), {"": [counts[low] for low in edges[:-1]]}, edges=True
    )


def _families(selection: Selection, families: list[Row], last_column: str) -> Element:
    if not (families := selection.among(families)[:N_FAMILIES]):
        return element("p", "There are none.")
    examples = [_example(selection, family["family"]) for family in families]
    columns = ("Family", "Description", "Domains", "Length", "Confidence", "Commonest architecture", last_column)
    rows = (_family(selection, family, example) for family, example in zip(families, examples, strict=True))
    lines = key(examples, selection.looks, 3 * WIDTH)
    legend = (element("p", picture(3 * WIDTH, BOX_HEIGHT + 8, moved(1, 3, line))) for line in lines)
    return element("div", table(columns, rows), *legend)


def _example(selection: Selection, family: str) -> Row:
    """A family that lost all its stretches to others may have no architecture."""
    nothing: Row = {"protein_length": 1, "resolved": [], "regions": []}
    example = next(iter(selection.database.architectures(family, limit=1)), nothing)
    return example | {"resolved": [span for span in example["resolved"] if span["family"] not in selection.hidden]}


def _family(selection: Selection, family: Row, example: Row) -> list[Cell]:
    look, length = selection.looks[family["family"]], example["protein_length"]
    id = element("div", "" if look.name == look.family else look.family, class_="faint")
    drawn = moved(1, 3, *track(length, example, TRACK_WIDTH / length, selection.looks))
    return [
        element("div", family_tag(look), id),
        facts.flagged(look.label, (*family["flags"], family["verdict"])),
        *(family[column] for column in ("n_domains", "median_length", "confidence")),
        picture(TRACK_WIDTH + 2, BOX_HEIGHT + 6, drawn),
        ", ".join(family["neighbours"]) if "neighbours" in family else facts.best_match(family),
    ]
