"""Architectures drawn to scale, as an editable picture."""

from collections import defaultdict
from typing import IO
from xml.etree.ElementTree import Element, tostring

from everestdb.database.queries import Row
from everestdb.exports import Selection
from everestdb.exports.drawing.charts import round_step
from everestdb.exports.drawing.colours import family_colour
from everestdb.exports.drawing.markup import FAINT, INK, element, moved, picture
from everestdb.exports.text import title

MAX_ROWS = 300  # With its legend, a taller picture would pass what renderers accept.
MAX_LEGEND_ENTRIES = 600
TRACK_WIDTH, ROW_HEIGHT, BOX_HEIGHT, MARGIN = 900, 22, 16, 16
LETTER_WIDTH = 7.3  # Of the 12-pixel monospaced names.
LEGEND_LETTERS = 62


def export(selection: Selection, handle: IO[str]) -> None:
    proteins = selection.architectures()
    heading = f"Domain architectures of {len(proteins):,} protein{'' if len(proteins) == 1 else 's'}"
    rows = [(protein["protein"], protein) for protein in sorted(proteins, key=lambda protein: protein["families"])]
    if len(rows) > MAX_ROWS:
        alike = defaultdict(list)
        for protein in proteins:
            if protein["families"]:
                alike[tuple(protein["families"])].append(protein)
        commonest = sorted(alike.values(), key=len, reverse=True)[:MAX_ROWS]
        rows = [(f"{group[0]['protein']} ({len(group):,})", group[0]) for group in commonest]
        heading += f": an example of the {len(rows)} commonest of {len(alike):,}, with how many proteins have it"
    handle.write(tostring(_drawing(heading, rows), encoding="unicode") + "\n")


def track(length: int, spans: list[Row], scale: float) -> list[Element]:
    """A protein as a line with a box for each span, at `scale` pixels a residue."""
    shapes = [element("rect", y=BOX_HEIGHT / 2 - 1, width=length * scale, height=2, fill=FAINT)]
    for span in spans:
        x, width = (span["seq_start"] - 1) * scale, (span["seq_end"] - span["seq_start"] + 1) * scale
        tip = element("title", f"{span['family']} {span['seq_start']}-{span['seq_end']} {title(span)}")
        colour = family_colour(span["family"])
        shapes.append(
            element("rect", tip, x=x, width=width, height=BOX_HEIGHT, rx=3, fill=colour, stroke=INK, stroke_width=0.5)
        )
        labels = (span.get("name"), span["family"], span["family"][2:].lstrip("0"))
        if label := next((text for text in labels if text and 6.3 * len(text) + 3 <= width), None):
            shapes.append(
                element("text", label, x=x + width / 2, y=11.5, text_anchor="middle", font_size=10, fill="black")
            )
    return shapes


def _drawing(heading: str, rows: list[tuple[str, Row]]) -> Element:
    longest = max((protein["length"] for _, protein in rows), default=100)
    scale = TRACK_WIDTH / longest
    left = 2 * MARGIN + LETTER_WIDTH * max((len(name) for name, _ in rows), default=0)
    shapes = [element("text", heading, x=MARGIN, y=24, font_size=14, font_weight="bold")]
    for position in range(0, longest + 1, round_step(longest, 10)):
        x = left + position * scale
        shapes.append(element("text", f"{position:,}", x=x, y=48, text_anchor="middle", font_size=10, fill=FAINT))
        shapes.append(element("rect", x=x - 0.5, y=52, width=1, height=ROW_HEIGHT * len(rows) + 6, fill="#e4e7eb"))
    y = 60
    for name, protein in rows:
        label = element("text", name, x=-MARGIN, y=12, text_anchor="end", font_family="monospace")
        shapes.append(moved(left, y, label, *track(protein["length"], protein["resolved"], scale)))
        y += ROW_HEIGHT
    titles = {span["family"]: title(span) for _, protein in rows for span in protein["resolved"]}
    legend = sorted(titles)[:MAX_LEGEND_ENTRIES]
    n_lines = (len(legend) + 1) // 2
    for index, family in enumerate(legend):
        text = titles[family] if len(titles[family]) <= LEGEND_LETTERS else f"{titles[family][:LEGEND_LETTERS]}…"
        swatch = element("rect", width=18, height=12, rx=2, fill=family_colour(family))
        column, line = divmod(index, n_lines)
        x = MARGIN + column * (left + TRACK_WIDTH) / 2
        shapes.append(moved(x, y + MARGIN + 18 * line, swatch, element("text", f"{family} {text}", x=24, y=10)))
    return picture(left + TRACK_WIDTH + 2 * MARGIN, y + 18 * n_lines + 2 * MARGIN, *shapes)
