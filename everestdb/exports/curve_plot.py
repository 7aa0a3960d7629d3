"""Each protein's boundary curve, above the strongest fragments behind it."""

from typing import IO

import polars as pl

from everestdb.exports.drawing.charts import round_step
from everestdb.exports.drawing.colours import family_colour
from everestdb.exports.drawing.markup import FAINT, RULE, Element, element, moved, picture

_LEFT, _WIDTH, _RIGHT = 60, 640, 220
_TOP, _HEIGHT, _AXIS, _LANE = 50, 110, 34, 13
_CURVE, _CALL = "#2f6fb5", "#c2410c"
N_FRAGMENTS = 12
_LONGEST_LABEL = 38


def write_curves(
    curves: pl.DataFrame, calls: pl.DataFrame, fragments: pl.DataFrame, threshold: float, handle: IO[str]
) -> None:
    calls_of, fragments_of = (table.partition_by("protein", as_dict=True) for table in (calls, fragments))
    panels, y = [], 0
    for key, curve in curves.group_by("protein", maintain_order=True):
        shown = _strongest(fragments_of.get(key, fragments.clear()))
        scale = _WIDTH / len(curve)
        shapes = [*_axes(len(curve), threshold), *_curve(curve, calls_of[key], scale), *_fragments(shown, scale)]
        panels.append(moved(_LEFT, y + _TOP, *shapes))
        y += _TOP + _HEIGHT + _AXIS + _LANE * len(shown) + 6
    handle.write(picture(_LEFT + _WIDTH + _RIGHT, y, *panels) + "\n")


def _strongest(fragments: pl.DataFrame) -> pl.DataFrame:
    """The best of each family first, so that one large family cannot hide its neighbour."""
    rank = pl.int_range(pl.len()).over("family")
    return fragments.filter(pl.col("weight") >= 1).sort(rank, maintain_order=True).head(N_FRAGMENTS).sort("seq_start")


def _axes(length: int, threshold: float) -> list[Element]:
    step, level = round_step(length, 10), _HEIGHT * (1 - threshold)
    return [
        element("rect", width=_WIDTH, height=_HEIGHT, fill="none", stroke=RULE),
        element("line", x2=_WIDTH, y1=level, y2=level, stroke=FAINT, stroke_dasharray="3 4"),
        *(_label(f"{value:g}", -5, _HEIGHT * (1 - value) + 3.5, "end") for value in (0, 0.5, 1)),
        *(_label(str(place), place * _WIDTH / length, _HEIGHT + 14, "middle") for place in range(0, length + 1, step)),
        element("text", "likelihood", x=-_HEIGHT / 2, y=-32, text_anchor="middle", transform="rotate(-90)"),
        _label("residue", _WIDTH + 22, _HEIGHT + 14, "start"),
    ]


def _curve(curve: pl.DataFrame, calls: pl.DataFrame, scale: float) -> list[Element]:
    points = " ".join(f"{x * scale:.1f},{_HEIGHT * (1 - y):.1f}" for x, y in curve["position", "likelihood"].rows())
    found = calls.drop_nulls("position")
    verdict = f"cut after {', '.join(map(str, found['position']))}" if len(found) else calls["call"][0]
    shapes = [
        element("text", element("tspan", curve["protein"][0], font_weight="bold"), f": {verdict}", y=-24),
        element("polygon", points=f"0,{_HEIGHT} {points} {_WIDTH},{_HEIGHT}", fill=_CURVE, fill_opacity=0.25),
        element("polyline", points=points, fill="none", stroke=_CURVE, stroke_width=1.5),
    ]
    for position in found["position"]:
        x = position * scale
        shapes.append(element("line", x1=x, x2=x, y2=_HEIGHT, stroke=_CALL))
        shapes.append(element("text", str(position), x=x, y=-5, text_anchor="middle", fill=_CALL, font_size=11))
    return shapes


def _fragments(fragments: pl.DataFrame, scale: float) -> list[Element]:
    shapes = []
    for lane, fragment in enumerate(fragments.iter_rows(named=True)):
        start, end = (fragment["seq_start"] - 1) * scale, fragment["seq_end"] * scale
        cuts = [fragment[side] * scale for side in ("boundary_before", "boundary_after") if fragment[side]]
        names = f"{fragment['family']} in {fragment['known_protein']}"
        bar = element("rect", x=start, width=end - start, height=8, fill=family_colour(fragment["family"]))
        marks = [element("rect", x=cut - 1, y=-1, width=2, height=10, fill=_CALL) for cut in cuts]
        label = _label(f"{fragment['evalue']:.0e}  {names}"[:_LONGEST_LABEL], _WIDTH + 8, 8, "start")
        shapes.append(moved(0, _HEIGHT + _AXIS - 8 + lane * _LANE, element("title", names), bar, *marks, label))
    return shapes


def _label(text: str, x: float, y: float, anchor: str) -> Element:
    return element("text", text, x=x, y=y, text_anchor=anchor, font_size=10, fill=FAINT)
