"""Families' colours: pale ones, and deep ones for novel families. They are chosen in OKLab, where distance is
how different two colours look."""

import math
import re
from collections.abc import Container, Iterable, Mapping
from functools import cache

Lab = tuple[float, float, float]

MIN_DISTANCE = 0.09  # About four times the least that the eye can tell apart.
_GOLDEN_TURN = 0.381966  # Consecutive ids, which are often seen together, get hues far apart.


def _palette(size: int, *rings: tuple[float, float]) -> list[Lab]:
    """Colours taken in turn from rings of one lightness and chroma."""
    turns = ((rings[index % len(rings)], math.tau * index * _GOLDEN_TURN) for index in range(size))
    return [(lightness, chroma * math.cos(hue), chroma * math.sin(hue)) for (lightness, chroma), hue in turns]


_PALE = _palette(48, (0.80, 0.10), (0.88, 0.07), (0.72, 0.11))  # Black text is readable on these,
_DEEP = _palette(32, (0.56, 0.15), (0.45, 0.13))  # and white text on these.


def family_colour(family: str, novel: bool = False) -> str:
    """`#rrggbb` for an id or an accession whose neighbours are not known."""
    return _written(_preferred(family, novel)[0])


def family_colours(neighbours: Iterable[tuple[str, list[str], list[str]]], novel: Container[str]) -> dict[str, str]:
    """Colours that keep neighbours apart, for rows of a family, those next to it and those next but one.

    Earlier families choose first, so give those with most neighbours first.
    """
    chosen: dict[str, Lab] = {}
    for family, adjacent, nearby in neighbours:
        candidates = _preferred(family, family in novel)
        beside = _colours_of(adjacent, chosen)
        free = (
            colour
            for taken in (beside | _colours_of(nearby, chosen), beside)
            for colour in candidates
            if _alike(colour).isdisjoint(taken)
        )
        chosen[family] = next(free, None) or _furthest(candidates, beside)
    return {family: _written(colour) for family, colour in chosen.items()}


def rgb(colour: str) -> tuple[int, int, int]:
    red, green, blue = bytes.fromhex(colour[1:])
    return red, green, blue


def _preferred(family: str, novel: bool) -> list[Lab]:
    palette = _DEEP if novel else _PALE
    number = sum(int(part) if part.isdecimal() else ord(part) for part in re.findall(r"\d{1,9}|\D", family))
    return palette[number % len(palette) :] + palette[: number % len(palette)]


def _colours_of(families: list[str], chosen: Mapping[str, Lab]) -> set[Lab]:
    return {chosen[family] for family in families if family in chosen}


def _furthest(candidates: list[Lab], taken: set[Lab]) -> Lab:
    return max(candidates, key=lambda colour: min(math.dist(colour, other) for other in taken))


@cache
def _alike(colour: Lab) -> frozenset[Lab]:
    return frozenset(other for other in _PALE + _DEEP if math.dist(colour, other) < MIN_DISTANCE)


@cache
def _written(colour: Lab) -> str:
    """OKLab as sRGB, by the matrices that define it."""
    lightness, a, b = colour
    cones = [(lightness + x * a + y * b) ** 3 for x, y in ((0.3963, 0.2158), (-0.1056, -0.0639), (-0.0895, -1.2915))]
    mixes = ((4.0767, -3.3077, 0.2310), (-1.2684, 2.6098, -0.3413), (-0.0042, -0.7034, 1.7076))
    linear = (min(1, max(0, sum(weight * cone for weight, cone in zip(mix, cones, strict=True)))) for mix in mixes)
    return "#" + bytes(round(255 * max(0, 1.055 * light ** (1 / 2.4) - 0.055)) for light in linear).hex()
