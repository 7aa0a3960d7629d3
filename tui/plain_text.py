"""Databases get passed around, and an escape code in a header or a note must not reach the terminal."""

import re

from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class DropControlCharacters(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [
            segment if segment.text.isprintable() else Segment(_CONTROL.sub("", segment.text), segment.style)
            for segment in segments
        ]
