"""Proteins and their domains, drawn to scale in one line of text each."""

import itertools

import click

from everestdb.cli.pages import page_width, printable, shortened
from everestdb.database.queries import Row
from everestdb.exports.drawing.colours import family_colour, rgb
from everestdb.exports.drawing.looks import Look, Looks, is_doubtful, n_cells
from everestdb.exports.drawing.regions import MARKS, kinds_among

# A caption, the protein's length, and spans. A span is a region if it has a `kind`, something of the reference's if it
# has a `name`, and else a domain.
Track = tuple[str, int, list[Row]]


def print_tracks(tracks: list[Track], looks: Looks, highlight: str | None = None) -> None:
    """Draw all tracks at one scale, and explain the marks. With `highlight`, other families are drawn lighter."""
    captions = [shortened(printable(caption), page_width() * 2 // 5) for caption, _, _ in tracks]
    caption_width = max(map(len, captions), default=0)
    longest = max((length for _, length, _ in tracks), default=1)
    scale = min(1, max(10, page_width() - caption_width - len(str(longest)) - 4) / longest)
    for caption, (_, length, spans) in zip(captions, tracks, strict=True):
        click.echo(f"{caption:<{caption_width}}  {_line(length, spans, scale, looks, highlight)} {length}")
    if key := _key([span for _, _, spans in tracks for span in spans], looks):
        click.secho(f"Key: {key}", dim=True)


def _line(length: int, spans: list[Row], scale: float, looks: Looks, highlight: str | None) -> str:
    cells: list[Row | None] = [None] * max(1, round(length * scale))

    def layer(span: Row) -> tuple[bool, bool, bool]:
        """Regions, domains, the highlighted family, breaks: the last show even if narrower than a character."""
        return span.get("kind") == "break", "kind" not in span, span.get("family") == highlight

    for span in sorted(spans, key=layer):
        start = min(round((span["seq_start"] - 1) * scale), len(cells) - 1)
        end = max(start + 1, round(span["seq_end"] * scale))
        cells[start:end] = [span] * (end - start)

    def drawn(span: Row | None, width: int) -> str:
        if span is None:
            return "─" * width
        if "kind" in span:
            return MARKS[span["kind"]].character * width
        return _box(_look(span, looks), width, is_doubtful(span), highlight in (None, span["family"]))

    return "".join(drawn(span, len(list(run))) for span, run in itertools.groupby(cells))


def _look(span: Row, looks: Looks) -> Look:
    if "name" not in span:
        return looks[span["family"]]
    return Look("", span["name"] or span["family"], "", novel=False, colour=family_colour(span["family"]))


def _box(look: Look, width: int, doubtful: bool, stressed: bool) -> str:
    """The marks say all that the colours do, since a pipe drops those."""
    left, right = "<>" if look.novel else "[]"
    room = width - 2
    label = printable(look.within(room - 1) + "?" if doubtful else look.within(room)) if room > 0 else ""
    fill = "~" if look.disordered else "." if doubtful else "=" if stressed else " "
    text = left + label.center(room + len(label) - n_cells(label), fill) + right if width > 1 else "|"
    if doubtful:
        return click.style(text, dim=True)
    return click.style(text, fg=rgb(look.ink), bg=rgb(look.colour), bold=look.novel)


def _key(spans: list[Row], looks: Looks) -> str:
    domains = [span for span in spans if "kind" not in span]
    marks = ["<==> novel family"] * any(_look(span, looks).novel for span in domains)
    marks += ["[~~] disordered family"] * any(_look(span, looks).disordered for span in domains)
    marks += ["[.?.] doubtful domain"] * any(map(is_doubtful, domains))
    kinds = (MARKS[kind] for kind in kinds_among(span for span in spans if "kind" in span))
    return "   ".join([*marks, *(f"{kind.character * 2} {kind.words}" for kind in kinds)])
