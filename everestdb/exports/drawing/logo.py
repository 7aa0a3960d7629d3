"""A model as a sequence logo.

A column is as tall as its relative entropy to the background. The residues that are likelier there than in the
background share that height in proportion to their probabilities.
"""

import numpy as np
from pyhmmer.plan7 import HMM, Background

from everestdb.exports.drawing.markup import FAINT, RULE, Element, element, moved, picture
from everestdb.exports.drawing.residues import TINTS

COLUMNS_A_LINE, COLUMN_WIDTH, STACK_HEIGHT = 70, 14, 84
_LEFT, _LINE_HEIGHT = 44, 114
_CAPITAL_HEIGHT, _LETTER_WIDTH = 7.2, 6.1  # Of a monospaced font at 10 pixels, with little variation among fonts.
_STRETCH = f"{COLUMN_WIDTH / _LETTER_WIDTH:.2f}"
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
    return [axes, scale, element("g", _letters(pixels, symbols), font_family=_FONT, font_size=10, font_weight="bold")]


def _letters(pixels: np.ndarray, symbols: str) -> Element:
    """Stacked, the tallest on top. A site has millions of these, and nothing in them needs the checks of `element`."""
    order = pixels.argsort(axis=1)
    heights = np.take_along_axis(pixels, order, axis=1)
    feet = heights - heights.cumsum(axis=1)
    is_drawn = heights >= _SHORTEST_LETTER
    drawn = (values.tolist() for values in (is_drawn.nonzero()[0], order[is_drawn], heights[is_drawn], feet[is_drawn]))
    return Element(
        "".join(
            f'<text transform="matrix({_STRETCH} 0 0 {height / _CAPITAL_HEIGHT:.2f} {column * COLUMN_WIDTH} {y:.1f})" '
            f'fill="{TINTS[symbols[residue]].letter}">{symbols[residue]}</text>'
            for column, residue, height, y in zip(*drawn, strict=True)
        )
    )
