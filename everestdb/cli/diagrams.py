"""Proteins and their domains, drawn to scale in one line of text each."""

import itertools

import click

from everestdb.cli.pages import page_width, printable, shortened
from everestdb.database.queries import Row
from everestdb.exports.drawing.colours import family_rgb

Track = tuple[str, int, list[Row]]  # A caption, the protein's length, and spans that do not overlap.


def print_tracks(tracks: list[Track], highlight: str | None = None) -> None:
    """Draw all tracks at one scale. With `highlight`, other families are drawn lighter."""
    captions = [shortened(printable(caption), page_width() * 2 // 5) for caption, _, _ in tracks]
    caption_width = max(map(len, captions), default=0)
    longest = max((length for _, length, _ in tracks), default=1)
    scale = min(1, max(10, page_width() - caption_width - len(str(longest)) - 4) / longest)
    for caption, (_, length, spans) in zip(captions, tracks, strict=True):
        click.echo(f"{caption:<{caption_width}}  {_line(length, spans, scale, highlight)} {length}")


def _line(length: int, spans: list[Row], scale: float, highlight: str | None) -> str:
    cells: list[Row | None] = [None] * max(1, round(length * scale))
    # The highlighted family goes last, so that it shows even where it is narrower than a character.
    for span in sorted(spans, key=lambda span: span["family"] == highlight):
        start = min(round((span["seq_start"] - 1) * scale), len(cells) - 1)
        end = max(start + 1, round(span["seq_end"] * scale))
        cells[start:end] = [span] * (end - start)
    runs = ((span, len(list(run))) for span, run in itertools.groupby(cells))
    return "".join("─" * width if span is None else _box(span, width, highlight) for span, width in runs)


def _box(span: Row, width: int, highlight: str | None) -> str:
    family = span["family"]
    fill = "=" if highlight in (None, family) else " "
    labels = (span.get("name"), family, family[2:].lstrip("0") if family.startswith("EV") else None)
    label = next((text for text in labels if text and len(text) <= width - 2), "")
    text = f"[{printable(label).center(width - 2, fill)}]" if width > 1 else "|"
    return click.style(text, fg="black", bg=family_rgb(family))
