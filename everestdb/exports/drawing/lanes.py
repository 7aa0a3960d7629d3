"""Overlapping spans, laid out for drawing."""

from collections.abc import Iterable
from typing import Any

Row = dict[str, Any]


def lanes(spans: Iterable[Row]) -> list[list[Row]]:
    """The spans dealt into as few lines as keep them from overlapping."""
    dealt: list[list[Row]] = []
    for span in sorted(spans, key=lambda span: span["seq_start"]):
        free = next((lane for lane in dealt if lane[-1]["seq_end"] < span["seq_start"]), None)
        if free is None:
            dealt.append([span])
        else:
            free.append(span)
    return dealt
