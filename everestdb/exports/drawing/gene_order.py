"""The genes that usually lie around a family's, as arrows in SVG."""

from collections.abc import Sequence
from functools import partial

from everestdb.database.queries import Row
from everestdb.exports.drawing.diagram import BOX_HEIGHT, MARGIN, Linker, unlinked
from everestdb.exports.drawing.looks import Look, Looks
from everestdb.exports.drawing.markup import FAINT, INK, RULE, Element, element, moved, picture, shortened, text_width

MAX_STACKED = 3  # Families at one distance.
_STEP, _ARROW, _HEAD, _LINE = 156, 144, 12, 52


def gene_order(families: Sequence[tuple[str, list[Row]]], looks: Looks, link_family: Linker = unlinked) -> Element:
    """A block for each family and its rows of `family_neighbours`. Its own gene is in the middle and points right."""
    reach = max((abs(row["median_offset"]) for _, rows in families for row in rows), default=1)
    lefts = {offset: MARGIN + (offset + reach) * _STEP for offset in range(-reach, reach + 1)}
    width, y = lefts[reach] + _ARROW + MARGIN, 32
    shapes = [_remark(_distance(offset), x, 18) for offset, x in lefts.items()]
    for family, rows in families:
        stacks = {at: [row for row in rows if row["median_offset"] == at][:MAX_STACKED] for at in lefts}
        shapes.append(
            element("rect", x=MARGIN / 2, y=y + BOX_HEIGHT / 2 - 1, width=width - MARGIN, height=2, fill=RULE)
        )
        shapes.append(link_family(family, moved(lefts[0], y, *_arrow(looks[family], forward=True, outline=1.8))))
        for offset, stack in stacks.items():
            for line, row in enumerate(stack):
                arrow = _arrow(looks[row["neighbour"]], forward=row["same_strand"] >= 0.5, outline=0.6)
                evidence = f"{row['n_genes']:,} genes, {row['share']:.0%} of sources"
                drawn = moved(lefts[offset], y + _LINE * line, *arrow, _remark(evidence, 0, BOX_HEIGHT + 24))
                shapes.append(link_family(row["neighbour"], drawn))
        y += _LINE * max(1, *map(len, stacks.values())) + 14
    return picture(width, y - 10, *shapes)


def _distance(offset: int) -> str:
    return f"{abs(offset)} {'upstream' if offset < 0 else 'downstream'}" if offset else "The family's gene"


def _remark(text: str, left: float, y: float, ink: str = FAINT) -> Element:
    return element("text", text, x=left + _ARROW / 2, y=y, text_anchor="middle", font_size=10, fill=ink)


def _arrow(look: Look, forward: bool, outline: float) -> list[Element]:
    corners = [(0, 0), (_ARROW - _HEAD, 0), (_ARROW, BOX_HEIGHT / 2), (_ARROW - _HEAD, BOX_HEIGHT), (0, BOX_HEIGHT)]
    points = " ".join(f"{x if forward else _ARROW - x},{y}" for x, y in corners)
    name = look.within(_ARROW - _HEAD - 4, partial(text_width, size=11))
    return [
        element("title", f"{look.name_and_id} {look.label}"),
        element("polygon", points=points, fill=look.colour, stroke=INK, stroke_width=outline),
        element("text", name, x=_ARROW / 2, y=13, text_anchor="middle", font_size=11, fill=look.ink),
        _remark(shortened(look.label, _STEP - 6, 10), 0, BOX_HEIGHT + 12, INK),
    ]
