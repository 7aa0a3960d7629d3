"""Build SVG and HTML so that text can never become markup."""

import html
import re
from functools import cache, lru_cache
from itertools import accumulate

from everestdb.exports.text import CONTROL_CHARACTERS, REPLACEMENT

INK, FAINT, RULE = "#1f2933", "#616e7c", "#cbd2d9"

_NOT_XML = re.compile(f"{CONTROL_CHARACTERS}|[\ufffe\uffff]")
_WITHOUT_END = ("input", "link", "meta")  # In HTML.
# Helvetica's letters by width, in ems and rounded up. The rest of ASCII is 0.58.
_WIDTHS = {" !',./:;I[]fijlt|": 0.28, "()-r": 0.34, "ABEFKPSTVXYZ&": 0.67, "CDGHNOQRUw": 0.76, "%@MWm…": 0.94}
_WIDTH_OF = {letter: width for letters, width in _WIDTHS.items() for letter in letters}


class Element(str):
    """Finished markup. Any other string is text, and so is whatever is made from this by joining or formatting."""


def element(tag: str, /, *content: Element | str, **attributes: str | float) -> Element:
    """An element with this content. In an attribute's name, `_` stands for `-`, and a final one is dropped."""
    start = _start_tag(tag, *attributes) % tuple(map(_text, attributes.values()))
    if tag in _WITHOUT_END:
        return Element(start)
    inside = "".join([item if isinstance(item, Element) else _text(item) for item in content])
    return Element(f"{start}{inside}</{tag}>")


def picture(width: float, height: float, *content: Element) -> Element:
    return element(
        "svg",
        element("rect", width=width, height=height, fill="white"),
        *content,
        xmlns="http://www.w3.org/2000/svg",
        width=width,
        height=height,
        viewBox=f"0 0 {_text(width)} {_text(height)}",
        font_family="Helvetica, Arial, sans-serif",
        font_size=12,
        fill=INK,
    )


def moved(x: float, y: float, *content: Element) -> Element:
    return element("g", *content, transform=f"translate({_text(x)} {_text(y)})")


def html_page(title: str, head: list[Element], *body: Element) -> str:
    viewport = element("meta", name="viewport", content="width=device-width, initial-scale=1")
    top = element("head", element("meta", charset="utf-8"), viewport, element("title", title), *head)
    return f"<!DOCTYPE html>\n{element('html', top, element('body', *body), lang='en')}\n"


def text_width(text: str, size: float) -> float:
    """An estimate, in pixels: the font is the viewer's."""
    return size * sum(_WIDTH_OF.get(letter) or (0.58 if letter < "\u0530" else 1) for letter in text)


def shortened(text: str, room: float, size: float) -> str:
    """The text, or as much of it as fits before an ellipsis."""
    if text_width(text, size) <= room:
        return text
    used = accumulate(text_width(letter, size) for letter in text)
    n_fitting = sum(width + size <= room for width in used)
    return f"{text[:n_fitting].rstrip()}…" if n_fitting else ""


@cache
def _start_tag(tag: str, *attributes: str) -> str:
    return "<" + " ".join([tag, *(f'{name.rstrip("_").replace("_", "-")}="%s"' for name in attributes)]) + ">"


@lru_cache(maxsize=2**16, typed=True)  # A site repeats the same few values millions of times.
def _text(value: str | float) -> str:
    return html.escape(_NOT_XML.sub(REPLACEMENT, value)) if isinstance(value, str) else str(round(value, 2))
