"""Proteins and their domains in SVG, to scale, with a legend."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from everestdb.database.queries import Row
from everestdb.exports.drawing.charts import round_step
from everestdb.exports.drawing.looks import Look, Looks, is_doubtful
from everestdb.exports.drawing.markup import FAINT, INK, Element, element, moved, picture, shortened, text_width
from everestdb.exports.drawing.regions import MARKS, breaks, kinds_among, marks

TRACK_WIDTH, ROW_HEIGHT, BOX_HEIGHT, MARGIN = 860, 26, 18, 16
MAX_CAPTION_WIDTH = 420
MAX_LEGEND_ENTRIES = 600
_MIDDLE = BOX_HEIGHT / 2
_LINE = 20  # Of the legend.
_SWATCH = 30
_SAMPLE = Look("", "", "", novel=False, colour="#cbd2d9")
_NOVEL_SAMPLE = Look("", "", "", novel=True, colour="#52606d")

# Gives a shape or a text about a family or a protein back, perhaps inside a link.
Linker = Callable[[str, Element], Element]


def unlinked(key: str, node: Element) -> Element:
    return node


def commonest(proteins: Iterable[Row]) -> list[tuple[Row, int]]:
    """For each architecture, commonest first: a protein of typical length, and how many have it."""
    alike = defaultdict(list)
    for protein in proteins:
        if protein["resolved"]:
            alike[tuple(span["family"] for span in protein["resolved"])].append(protein)
    groups = sorted(alike.values(), key=len, reverse=True)
    return [(sorted(group, key=lambda protein: protein["length"])[len(group) // 2], len(group)) for group in groups]


def diagram(
    rows: Sequence[tuple[str, Row]],
    looks: Looks,
    heading: str = "",
    link_family: Linker = unlinked,
    link_protein: Linker = unlinked,
    list_families: bool = True,
) -> Element:
    """Rows of a caption and a protein, on one scale. A protein has `protein`, `length`, `resolved` and `regions`."""
    longest = max((protein["length"] for _, protein in rows), default=100)
    scale = TRACK_WIDTH / longest
    captions = [shortened(caption, MAX_CAPTION_WIDTH, 12) for caption, _ in rows]
    left = MARGIN + max((max(30, text_width(caption, 12)) + MARGIN for caption in captions if caption), default=0)
    width, y = left + TRACK_WIDTH + 2 * MARGIN, 48 if heading else 20
    shapes = [element("text", heading, x=MARGIN, y=24, font_size=14, font_weight="bold")] if heading else []
    for position in range(0, longest + 1, round_step(longest, 10)):
        x = left + position * scale
        shapes.append(element("text", f"{position:,}", x=x, y=y, text_anchor="middle", font_size=10, fill=FAINT))
        shapes.append(element("rect", x=x - 0.5, y=y + 4, width=1, height=ROW_HEIGHT * len(rows) + 4, fill="#e4e7eb"))
    if any(captions):
        shapes.append(element("text", "Residue", x=left - MARGIN, y=y, text_anchor="end", font_size=10, fill=FAINT))
    y += 12
    for caption, (_, protein) in zip(captions, rows, strict=True):
        name = link_protein(protein["protein"], element("text", caption, x=-MARGIN, y=13, text_anchor="end"))
        shapes.append(moved(left, y, name, *track(protein["length"], protein, scale, looks, link_family)))
        y += ROW_HEIGHT
    proteins = [protein for _, protein in rows]
    if symbols := key(proteins, looks, width - 2 * MARGIN):
        for some in symbols:
            shapes.append(moved(MARGIN, y + 10, some))
            y += _LINE + 4
        y += 8
    families = {span["family"] for protein in proteins for span in protein["resolved"] if list_families}
    entries = sorted((looks[family] for family in families), key=_legend_order)[:MAX_LEGEND_ENTRIES]
    n_lines, column_width = (len(entries) + 1) // 2, width / 2 - MARGIN
    for index, look in enumerate(entries):
        column, line = divmod(index, n_lines)
        entry = moved(MARGIN + column * column_width, y + 10 + _LINE * line, *_entry(look, column_width))
        shapes.append(link_family(look.family, entry))
    return picture(width, y + (10 + _LINE * n_lines if entries else 0) + 8, *shapes)


def track(length: int, protein: Row, scale: float, looks: Looks, link_family: Linker = unlinked) -> list[Element]:
    """A protein's line, with its `regions` and its `resolved` domains, at `scale` pixels a residue."""

    def placed(span: Row, words: str, draw: Callable[[float], list[Element]]) -> Element:
        start, end = span["seq_start"], span["seq_end"]
        sureness = "" if span.get("confidence") is None else f", confidence {span['confidence']:.2f}"
        tip = element("title", f"{words} {start}-{end}{sureness}")
        return moved((start - 1) * scale, 0, tip, *draw((end - start + 1) * scale))

    # The line is left out under regions, which take its place.
    ends = [0, *(at for span in protein["regions"] for at in (span["seq_start"] - 1, span["seq_end"])), length]
    line = "".join(f"M{a * scale:.1f} {_MIDDLE}H{b * scale:.1f}" for a, b in zip(ends[::2], ends[1::2], strict=True))
    shapes = [element("path", d=line, stroke="#9aa5b1", stroke_width=2.5)]
    shapes += [placed(span, MARKS[span["kind"]].words, partial(_region, span["kind"])) for span in protein["regions"]]
    for span in protein["resolved"]:
        look = looks[span["family"]]
        shapes.append(link_family(look.family, placed(span, look.name_and_id, partial(_box, look, is_doubtful(span)))))
    for span in breaks(protein):
        shapes.append(moved(0 if span["seq_start"] == 1 else length * scale, 0, *_region("break", 0)))
    return shapes


def key(proteins: Sequence[Row], looks: Looks, room: float) -> list[Element]:
    """Lines that explain the shapes in these proteins. None, if all are plain domains."""
    domains = [span for protein in proteins for span in protein["resolved"]]
    symbols, widths = {}, {}
    if any(looks[span["family"]].novel for span in domains):
        symbols["novel family"] = _box(_NOVEL_SAMPLE, False, _SWATCH)
    if any(looks[span["family"]].disordered for span in domains):
        symbols["disordered family"] = _box(replace(_SAMPLE, disordered=True), False, _SWATCH)
    if any(map(is_doubtful, domains)):
        symbols["doubtful domain"] = _box(_SAMPLE, True, _SWATCH)
    for kind in kinds_among(span for protein in proteins for span in marks(protein)):
        words = MARKS[kind].words
        widths[words] = _SWATCH / 3 if kind in ("membrane", "break") else _SWATCH
        symbols[words] = _region(kind, widths[words])
    lines: list[list[Element]] = []
    x = room
    for words, symbol in symbols.items():
        indent = widths.get(words, _SWATCH) + 5
        if x + indent + text_width(words, 11) > room:
            lines.append([])
            x = 0
        lines[-1].append(moved(x, 0, *symbol, element("text", words, x=indent, y=13, font_size=11)))
        x += indent + text_width(words, 11) + 14
    return [element("g", *line) for line in lines]


def family_tag(look: Look) -> Element:
    """For HTML: a family's name after its shape and colour."""
    swatch = element("svg", _swatch(look), width=23, height=15, viewBox="-1 -1 23 15")
    return element("span", swatch, look.name, class_="family", title=look.name_and_id)


def _swatch(look: Look) -> Element:
    return element("g", _box(look, False, _SWATCH)[0], transform="scale(0.7)")


def _legend_order(look: Look) -> tuple[bool, bool, str]:
    return not look.novel, look.name == look.family, look.name.lower()


def _entry(look: Look, width: float) -> list[Element]:
    room = width - 40
    name = shortened(look.name_and_id, room, 12)
    label = shortened(look.label, room - text_width(f"{name} ", 12), 12)
    return [_swatch(look), element("text", f"{name} ", element("tspan", label, fill=FAINT), x=28, y=11)]


def _box(look: Look, doubtful: bool, width: float) -> list[Element]:
    """A novel family has pointed ends, so that it also shows in grey. A doubtful domain is hollow and dashed."""
    point = min(6, width / 3)
    corners = f"0,{_MIDDLE} {point:.1f},0 {width - point:.1f},0 {width:.1f},{_MIDDLE} "
    corners += f"{width - point:.1f},{BOX_HEIGHT} {point:.1f},{BOX_HEIGHT}"
    outline = (
        partial(element, "polygon", points=corners)
        if look.novel
        else partial(element, "rect", width=width, height=BOX_HEIGHT, rx=4)
    )
    if doubtful:
        edge = look.colour if look.novel else FAINT
        dashed = outline(fill=look.colour, fill_opacity=0.3, stroke=edge, stroke_width=1.1, stroke_dasharray="3 2")
        shapes = [outline(fill="white"), dashed]
    else:
        shapes = [outline(fill=look.colour, stroke=INK, stroke_width=0.6)]
    if look.disordered:
        shapes.append(moved(0, _MIDDLE + 3, *_region("disorder", width)))
    label, size = _label(look, width - (8 if look.novel else 3))
    if label:
        ink, y = INK if doubtful else look.ink, _MIDDLE + 0.36 * size
        shapes.append(element("text", label, x=width / 2, y=y, text_anchor="middle", font_size=size, fill=ink))
    return shapes


def _label(look: Look, room: float) -> tuple[str, int]:
    """Small letters, where large ones would cut the name short."""
    label = look.within(room, partial(text_width, size=11))
    return (label, 11) if label and label[-1] != "…" else (look.within(room, partial(text_width, size=9)), 9)


def _region(kind: str, width: float) -> list[Element]:
    """Lines and slim marks, never a box with a name."""
    colour = MARKS[kind].colour
    line = partial(element, "path", fill="none", stroke=colour, stroke_width=1.3)
    straight = f"M0 {_MIDDLE}H{width:.1f}"

    def wave(step: float, height: float) -> Element:
        n_bends = max(1, round(width / step))
        step = width / n_bends
        return line(d=f"M0 {_MIDDLE}q{step / 2:.2f} {height} {step:.3f} 0" + f"t{step:.3f} 0" * (n_bends - 1))

    match kind:
        case "signal_peptide":
            return [element("polygon", points=f"0,{_MIDDLE - 5} {width:.1f},{_MIDDLE} 0,{_MIDDLE + 5}", fill=colour)]
        case "membrane":
            bars = (f"M{x + 0.5:.1f} -2v{BOX_HEIGHT + 4}" for x in range(0, max(1, round(width)), 3))
            return [line(d=straight + "".join(bars))]
        case "break":
            torn = f"M{width / 2 - 2:.1f} -1" + "l4 3.3l-4 3.3" * 3
            return [line(d=torn, stroke="white", stroke_width=5), line(d=torn)]
        case "coiled_coil":
            return [wave(9, -8), wave(9, 8)]
        case "low_complexity":
            return [line(d=straight, stroke_width=3, stroke_linecap="round", stroke_dasharray="0 5")]
        case "disorder":
            return [wave(4, -5)]
        case _:
            return [line(d=straight, stroke_dasharray="3 2")]
