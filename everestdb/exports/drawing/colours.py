"""A family's colour, the same in the terminal, in pictures and in iTOL."""

import colorsys
import re

_GOLDEN_TURN = 0.381966  # Consecutive ids, which are often seen together, get hues far apart.
_LIGHTNESSES = (0.68, 0.78, 0.62)  # Black text is readable on all, and all show on light and dark backgrounds.


def family_rgb(family: str) -> tuple[int, int, int]:
    """Red, green and blue, 0 to 255, for a family id or a reference accession. It depends on nothing else."""
    number = sum(int(part) if part.isdecimal() else ord(part) for part in re.findall(r"\d{1,9}|\D", family))
    red, green, blue = colorsys.hls_to_rgb(number * _GOLDEN_TURN % 1, _LIGHTNESSES[number % len(_LIGHTNESSES)], 0.6)
    return round(255 * red), round(255 * green), round(255 * blue)


def family_colour(family: str) -> str:
    """The same colour as `#rrggbb`."""
    return f"#{bytes(family_rgb(family)).hex()}"
