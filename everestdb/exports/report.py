"""One self-contained HTML page about a database."""

from typing import IO
from xml.etree.ElementTree import Element, tostring

from everestdb.database import facts
from everestdb.database.queries import Database, Row
from everestdb.exports import Selection
from everestdb.exports.drawing.charts import HEIGHT, WIDTH, bar_chart
from everestdb.exports.drawing.colours import family_colour
from everestdb.exports.drawing.markup import element, moved, picture
from everestdb.exports.methods import CITATIONS, paragraph
from everestdb.exports.svg import BOX_HEIGHT, track
from everestdb.exports.text import title

N_FAMILIES = 25
TRACK_WIDTH = 260
MAX_DEPTH = 6
STYLE = """
body { font: 15px/1.5 system-ui, Helvetica, Arial, sans-serif; color: #1f2933;
       background: white; max-width: 1100px; margin: 2em auto; padding: 0 1em; overflow-wrap: break-word; }
h2 { margin-top: 1.8em; border-bottom: 1px solid #cbd2d9; }
table { border-collapse: collapse; font-size: 14px; }
th, td { padding: 3px 14px 3px 0; text-align: left; }
thead th { color: #616e7c; font-weight: normal; border-bottom: 1px solid #cbd2d9; }
.families { width: 100%; font-size: 13px; }
.families td { border-bottom: 1px solid #eef0f3; }
.families td:first-child { white-space: nowrap; }
.number { text-align: right; font-variant-numeric: tabular-nums; }
.swatch { display: inline-block; width: 0.8em; height: 0.8em; margin-right: 0.4em; border-radius: 2px; }
svg { vertical-align: middle; }
"""


def export(selection: Selection, handle: IO[str]) -> None:
    database = selection.database
    totals = database.totals()
    heading = f"Domain families of {database.path.name}"
    head = element(
        "head",
        element("meta", charset="utf-8"),
        element("meta", name="viewport", content="width=device-width, initial-scale=1"),
        element("title", heading),
        element("style", STYLE),
    )
    body = element(
        "body",
        element("h1", heading),
        _facts(facts.contents(totals) | facts.beyond_reference(totals)),
        element("h2", "Sizes, lengths and coverage"),
        *(picture(WIDTH, HEIGHT, *chart) for chart in _charts(database, totals)),
        element("h2", "The largest families"),
        _families(database, database.families(limit=N_FAMILIES), "Best known match"),
        element("h2", "Novel families"),
        _families(database, database.rows("novel_families", limit=N_FAMILIES), "Usual neighbours")
        if totals["n_reference_domains"]
        else element("p", "There is no reference to compare with. everestdb annotate attaches one."),
        element("h2", "The run"),
        _facts(facts.provenance(database)),
        element("h3", "Stages"),
        _facts({row["stage"]: facts.seconds(row) for row in database.rows("stage_times")}),
        element("h2", "Methods"),
        element("p", paragraph(database)),
        element("ol", *(element("li", citation) for citation in CITATIONS)),
    )
    handle.write(f"<!DOCTYPE html>\n{tostring(element('html', head, body, lang='en'), 'unicode', 'html')}\n")


def _facts(lines: dict[str, str]) -> Element:
    return element("table", *(element("tr", element("th", name), element("td", text)) for name, text in lines.items()))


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


def _families(database: Database, families: list[Row], last_column: str) -> Element:
    if not families:
        return element("p", "There are none.")
    header = element(
        "tr",
        *(element("th", name) for name in ("Family", "Label")),
        *(element("th", name, class_="number") for name in ("Domains", "Length", "Confidence")),
        *(element("th", name) for name in ("Commonest architecture", last_column)),
    )
    rows = (_family(database, family) for family in families)
    return element("table", element("thead", header), element("tbody", *rows), class_="families")


def _family(database: Database, family: Row) -> Element:
    swatch = element("span", class_="swatch", style=f"background: {family_colour(family['family'])}")
    remarks = "".join(f" [{remark}]" for remark in (*family["flags"], family["verdict"]) if remark)
    numbers = (f"{family['n_domains']:,}", f"{family['median_length']:,}", f"{family['confidence']:.2f}")
    examples = [
        moved(1, 1, *track(row["protein_length"], row["resolved"], TRACK_WIDTH / row["protein_length"]))
        for row in database.architectures(family["family"], limit=1)
    ]
    return element(
        "tr",
        element("td", swatch, family["family"]),
        element("td", title(family) + remarks),
        *(element("td", number, class_="number") for number in numbers),
        element("td", picture(TRACK_WIDTH + 2, BOX_HEIGHT + 2, *examples)),
        element("td", ", ".join(family["neighbours"]) if "neighbours" in family else facts.best_match(family)),
    )
