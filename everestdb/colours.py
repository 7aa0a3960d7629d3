"""A family's colour, the same in the terminal, in pictures and in iTOL."""

import colorsys
import re

_GOLDEN_TURN = 0.381966  # Consecutive ids, which are often seen together, get hues far apart.
_LIGHTNESSES = (0.62, 0.72, 0.55)  # Black text is readable on all, and all show on light and dark backgrounds.


def family_colour(family: str) -> str:
    """`#rrggbb` for a family id or a reference accession. It depends on nothing else."""
    number = sum(int(part) if part.isdecimal() else ord(part) for part in re.findall(r"\d{1,9}|\D", family))
    channels = colorsys.hls_to_rgb(number * _GOLDEN_TURN % 1, _LIGHTNESSES[number % len(_LIGHTNESSES)], 0.6)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)
