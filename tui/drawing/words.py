"""Names, numbers and messages."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from rich.style import Style
from rich.text import Text

from everestdb.database.queries import Row
from everestdb.errors import EverestError
from everestdb.exports.drawing.looks import Look, is_doubtful
from everestdb.tui.links import Link, link_style

MUTED = "dim"
ACCENT = "blue"
# Styles, not names, because Textual's own widgets would take a name for a web colour.
WARNING = Style(color="yellow")
ERROR = Style(color="red")
VERDICT_MARKS = {"accepted": ("✓", "green"), "doubtful": ("?", "yellow"), "rejected": ("✗", "red")}


@lru_cache(maxsize=4096)
def filled(colour: str, ink: str = "#000000") -> Style:
    """Text on a colour. Written as reversed text, which a terminal without colour still shows as a block."""
    return Style(color=colour, bgcolor=ink, reverse=True)


def family_style(look: Look, doubtful: bool = False) -> Style:
    """A doubtful domain is not filled."""
    shown = Style(dim=True) if doubtful else filled(look.colour, look.ink)
    return shown + link_style(Link("family", look.family))


def family_link(look: Look, by_id: bool = False) -> Text:
    """A family's name after a swatch of its colour, which for a novel family is a diamond."""
    text = Text.assemble(("◆ " if look.novel else "■ ", look.colour), look.family if by_id else look.name)
    text.stylize(link_style(Link("family", look.family)))
    return text


def family_words(look: Look) -> Text:
    """What stands beside an id: the name first, when there is one."""
    return Text(look.label) if look.name == look.family else Text.assemble((look.name, "bold"), " ", muted(look.label))


def confidence_text(domain: Row) -> Text:
    if domain.get("confidence") is None:
        return Text()
    return Text.assemble((f"{domain['confidence']:.2f}", WARNING if is_doubtful(domain) else ""))


def protein_link(protein: str) -> Text:
    return Text.assemble((protein, Style(color=ACCENT) + link_style(Link("protein", protein))))


def verdict_text(verdict: str | None) -> Text:
    if not verdict:
        return Text()
    mark, colour = VERDICT_MARKS[verdict]
    return Text.assemble((f"{mark} {verdict}", colour))


def counted(n: int, noun: str, plural: str = "") -> str:
    return f"{n:,} {noun if n == 1 else plural or noun + 's'}"


def muted(words: str) -> Text:
    return Text.assemble((words, MUTED))


def facts(*parts: str | Text | None) -> Text:
    """The parts that are not empty, with dots between."""
    return muted(" · ").join(Text.assemble(part) for part in parts if part)


def fit(content: str | Text, width: int, right: bool = False) -> Text:
    """One line of exactly this width."""
    text = Text.assemble(content)
    text.plain = text.plain.replace("\n", " ").replace("\t", " ")
    if width < 1:
        return Text()
    text.truncate(width, overflow="ellipsis")
    text.align("right" if right else "left", width)
    return text


def side_by_side(columns: Sequence[Sequence[Text]], width: int, gap: int = 3) -> list[Text]:
    """Blocks of lines next to each other, each `width` wide."""
    height = max(map(len, columns))
    return [
        Text(" " * gap).join(fit(column[y] if y < len(column) else "", width) for column in columns)
        for y in range(height)
    ]


def tab_strip(tabs: Iterable[tuple[str, str, str]], active: str | None) -> Text:
    """Tabs given as (key, label, action). The key is underlined in the label, or stands before it."""
    strip = Text()
    for key, label, action in tabs:
        position = label.lower().find(key)
        tab = Text(f" {label} " if position >= 0 else f" {key} {label} ")
        tab.stylize("underline" if position >= 0 else "bold", max(position, 0) + 1, max(position, 0) + 2)
        if label == active:
            tab.stylize(f"bold reverse {ACCENT}")
        tab.apply_meta({"@click": action})
        strip.append(tab)
    return strip


def explanation(error: EverestError) -> Text:
    return Text("\n").join(Text(line, style) for line, style in ((str(error), "bold"), (error.hint, "")) if line)
