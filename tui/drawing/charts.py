"""Bars, histograms and curves made of block characters."""

import math
from collections.abc import Sequence

from rich.text import Text

from everestdb.tui.drawing.words import ACCENT, fit, muted

_ACROSS = " ▏▎▍▌▋▊▉█"
_UP = " ▁▂▃▄▅▆▇█"


def bar(share: float, width: int, colour: str = ACCENT) -> Text:
    """A share from 0 to 1. Any share above 0 is visible."""
    whole, eighths = divmod(math.ceil(share * width * 8), 8)
    return Text.assemble((("█" * whole + _ACROSS[eighths]).ljust(width)[:width], colour))


def gauge(share: float, width: int, colour: str = ACCENT) -> Text:
    """A share from 0 to 1, with what is left of the whole."""
    n_filled = round(share * width)
    return Text.assemble(("━" * n_filled, colour), muted("─" * (width - n_filled)))


def histogram(title: str, bins: Sequence[tuple[str, int]], width: int, colour: str = ACCENT) -> list[Text]:
    """A title, then one labelled bar a bin."""
    most = max((n for _, n in bins), default=0) or 1
    label_width = max((len(label) for label, _ in bins), default=0)
    count_width = len(f"{most:,}")
    bar_width = max(1, width - label_width - count_width - 2)
    return [
        Text.assemble((title, "bold")),
        *(
            Text(" ").join(
                [
                    fit(muted(label), label_width, right=True),
                    fit(f"{n:,}", count_width, right=True),
                    bar(n / most, bar_width, colour),
                ]
            )
            for label, n in bins
        ),
    ]


def curve(shares: Sequence[float], height: int, colour: str = ACCENT) -> list[Text]:
    """One column a share from 0 to 1, top line first."""
    eighths = [math.ceil(share * height * 8) for share in shares]
    return [
        Text.assemble(("".join(_UP[min(8, max(0, level - 8 * floor))] for level in eighths), colour))
        for floor in reversed(range(height))
    ]
