"""A model as a sequence logo.

A column is as tall as its relative entropy to the background. The residues that are likelier there than in the
background share that height in proportion to their probabilities.
"""

from xml.etree.ElementTree import Element

import numpy as np
from pyhmmer.plan7 import HMM, Background

from everestdb.exports.drawing.markup import FAINT, RULE, element, moved, picture
from everestdb.exports.drawing.residues import TINTS

COLUMNS_A_LINE, COLUMN_WIDTH, STACK_HEIGHT = 70, 14, 84
_LEFT, _LINE_HEIGHT = 44, 114
_CAPITAL_HEIGHT, _LETTER_WIDTH = 7.2, 6.1  # Of a monospaced font at 10 pixels, with little variation among fonts.
_FONT = "DejaVu Sans Mono, Menlo, Consolas, Liberation Mono, monospace"
_SHORTEST_LETTER = 0.8  # Pixels.


def logo(model: HMM) -> Element:
    heights = letter_heights(model)
    top = max(1.0, heights.sum(axis=1).max())
    pixels, symbols = heights * STACK_HEIGHT / top, model.alphabet.symbols
    lines = [
        moved(_LEFT, 10 + STACK_HEIGHT + _LINE_HEIGHT * n, *_line(pixels[at : at + COLUMNS_A_LINE], at, top, symbols))
        for n, at in enumerate(range(0, model.M, COLUMNS_A_LINE))
    ]
    return picture(_LEFT + COLUMN_WIDTH * min(model.M, COLUMNS_A_LINE) + 10, _LINE_HEIGHT * len(lines), *lines)


def letter_heights(model: HMM) -> np.ndarray:
    """In bits, for each column and each residue of the model's alphabet."""
    emitted = np.asarray(model.match_emissions, np.float64)[1:].clip(1e-12)  # type: ignore[attr-defined]
    background = np.asarray(Background(model.alphabet).residue_frequencies, float)
    information = (emitted * np.log2(emitted / background)).sum(axis=1, keepdims=True)
    favoured = np.where(emitted > background, emitted, 0)
    return information * favoured / favoured.sum(axis=1, keepdims=True).clip(1e-12)


def _line(pixels: np.ndarray, first: int, top: float, symbols: str) -> list[Element]:
    letters = element("g", font_family=_FONT, font_size=10, font_weight="bold")
    stretch = f"{COLUMN_WIDTH / _LETTER_WIDTH:.2f}"
    for column, (heights, order) in enumerate(zip(pixels.tolist(), pixels.argsort(axis=1).tolist(), strict=True)):
        y = 0.0
        for residue in order:
            if (height := heights[residue]) >= _SHORTEST_LETTER:
                # A site has millions of these, and nothing in them needs the checks of `element`.
                place = f"matrix({stretch} 0 0 {height / _CAPITAL_HEIGHT:.2f} {column * COLUMN_WIDTH} {y:.1f})"
                letters.append(Element("text", transform=place, fill=TINTS[symbols[residue]].letter))
                letters[-1].text = symbols[residue]
            y -= height
    numbers = (column for column in range(1, len(pixels) + 1) if column == 1 or (first + column) % 10 == 0)
    scale = element(
        "g",
        *(element("text", str(first + at), x=(at - 0.5) * COLUMN_WIDTH, y=13, text_anchor="middle") for at in numbers),
        *(element("text", str(n), x=-7, y=3 - STACK_HEIGHT * n / top, text_anchor="end") for n in range(int(top) + 1)),
        element("text", "bits", x=STACK_HEIGHT / 2, y=-20, text_anchor="middle", transform="rotate(-90)"),
        font_size=10,
        fill=FAINT,
    )
    axes = element("path", d=f"M-3 {-STACK_HEIGHT}V1H{len(pixels) * COLUMN_WIDTH}", fill="none", stroke=RULE)
    return [axes, scale, letters]
