"""Links to families and proteins. They travel in the style of the text that shows them."""

from functools import lru_cache
from typing import Literal, NamedTuple

from rich.style import Style
from rich.text import Text
from textual.message import Message


class Link(NamedTuple):
    kind: Literal["family", "protein"]
    key: str


class Follow(Message):
    """Asks the app to open a link."""

    def __init__(self, link: Link) -> None:
        super().__init__()
        self.link = link


@lru_cache(maxsize=4096)
def link_style(link: Link) -> Style:
    return Style.from_meta({"opens": tuple(link)})


def link_of(style: Style | str) -> Link | None:
    return Link(*style.meta["opens"]) if isinstance(style, Style) and "opens" in style.meta else None


def links_in(*lines: Text) -> list[Link]:
    """Each link once, in reading order."""
    spans = (span for line in lines for span in sorted(line.spans, key=lambda span: span.start))
    return list(dict.fromkeys(link for span in spans if (link := link_of(span.style))))
