"""Build SVG and HTML as trees, so that text can never become markup."""

import re
from xml.etree.ElementTree import Element

INK, FAINT, RULE = "#1f2933", "#616e7c", "#cbd2d9"

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def element(tag: str, /, *content: Element | str, **attributes: str | float) -> Element:
    """An element with this content. In an attribute's name, `_` stands for `-`, and a final one is dropped."""
    node = Element(tag, {name.rstrip("_").replace("_", "-"): _text(value) for name, value in attributes.items()})
    for item in content:
        if isinstance(item, Element):
            node.append(item)
        elif len(node):
            node[-1].tail = (node[-1].tail or "") + _text(item)
        else:
            node.text = (node.text or "") + _text(item)
    return node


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


def _text(value: str | float) -> str:
    return _NOT_XML.sub("\ufffd", value) if isinstance(value, str) else str(round(value, 2))
