"""Bar charts and grids for the report and the evaluation."""

import math
from collections.abc import Mapping, Sequence

from everestdb.exports.drawing.markup import FAINT, INK, RULE, Element, element, moved

WIDTH, HEIGHT = 360, 270
_LEFT, _TOP, _PLOT_WIDTH, _PLOT_HEIGHT = 52, 50, 292, 175
_COLOURS = ("#2f6fb5", "#e8923a")


def round_step(span: float, n_steps: int) -> int:
    """The smallest of 1, 2, 5, 10, 20... that crosses `span` in at most `n_steps`."""
    power = 10 ** math.floor(math.log10(max(1, span / n_steps)))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor * n_steps >= span)


def bar_chart(
    heading: str, x_name: str, y_name: str, labels: Sequence[str], series: Mapping[str, Sequence[float]], edges: bool
) -> list[Element]:
    """Bars side by side for each series. With `edges`, the labels mark the bins' edges and there is one more."""
    n_bins = max(1, len(labels) - edges)
    tallest = max((value for values in series.values() for value in values), default=0) or 1
    step = round_step(tallest, 5)
    top = step * math.ceil(tallest / step)
    shapes = []
    for tick in range(0, top + 1, step):
        y = _PLOT_HEIGHT * (1 - tick / top)
        shapes += [
            element("rect", y=y, width=_PLOT_WIDTH, height=0.7, fill=RULE),
            _tick(_short(tick), -5, y + 3.5, "end"),
        ]
    slot = _PLOT_WIDTH / n_bins
    bar = 0.84 * slot / len(series)
    for order, (name, values) in enumerate(series.items()):
        for index, value in enumerate(values):
            x, height = slot * (index + 0.08) + order * bar, _PLOT_HEIGHT * value / top
            tip = element("title", f"{round(value, 1):,}")
            shapes.append(
                element("rect", tip, x=x, y=_PLOT_HEIGHT - height, width=bar, height=height, fill=_COLOURS[order])
            )
        if len(series) > 1:
            swatch = element("rect", y=-9, width=10, height=10, fill=_COLOURS[order])
            shapes.append(moved(90 * order, -9, swatch, _tick(name, 14, 0, "start")))
    for index in range(0, len(labels), math.ceil(n_bins / 10)):
        shapes.append(_tick(labels[index], slot * (index if edges else index + 0.5), _PLOT_HEIGHT + 14, "middle"))
    return _framed(heading, x_name, y_name, shapes)


def grid_chart(heading: str, x_name: str, y_name: str, percentages: Sequence[Sequence[float]]) -> list[Element]:
    """A square histogram over 0 to 1 on both axes. `percentages[y][x]` counts from the origin."""
    size = len(percentages)
    width, height = _PLOT_WIDTH / size, _PLOT_HEIGHT / size
    shapes = []
    for row, values in enumerate(percentages):
        for column, value in enumerate(values):
            x, y = column * width, _PLOT_HEIGHT - (row + 1) * height
            shade = math.sqrt(value / 100)
            shapes += [
                element(
                    "rect", x=x, y=y, width=width, height=height, fill=_COLOURS[0], fill_opacity=shade, stroke=RULE
                ),
                element(
                    "text",
                    f"{value:.0f}",
                    x=x + width / 2,
                    y=y + height / 2 + 4,
                    text_anchor="middle",
                    fill="white" if shade > 0.75 else INK,
                ),
            ]
    for edge in range(size + 1):
        shapes.append(_tick(f"{edge / size:g}", edge * width, _PLOT_HEIGHT + 14, "middle"))
        shapes.append(_tick(f"{edge / size:g}", -5, _PLOT_HEIGHT - edge * height + 3.5, "end"))
    return _framed(heading, x_name, y_name, shapes)


def _framed(heading: str, x_name: str, y_name: str, shapes: list[Element]) -> list[Element]:
    middle = _TOP + _PLOT_HEIGHT / 2
    return [
        element("text", heading, x=_LEFT, y=22, font_weight="bold"),
        moved(_LEFT, _TOP, *shapes),
        element("text", x_name, x=_LEFT + _PLOT_WIDTH / 2, y=_TOP + _PLOT_HEIGHT + 33, text_anchor="middle"),
        element("text", y_name, x=-middle, y=15, text_anchor="middle", transform="rotate(-90)"),
    ]


def _tick(text: str, x: float, y: float, anchor: str) -> Element:
    return element("text", text, x=x, y=y, text_anchor=anchor, font_size=10, fill=FAINT)


def _short(number: int) -> str:
    return next(
        (f"{number / size:g}{unit}" for size, unit in ((10**6, "M"), (1000, "k")) if number >= size), str(number)
    )
