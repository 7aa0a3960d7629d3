"""Users' words as they are stored: plain text, names of one word, NAME@SOURCE and the paths of inputs."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

if TYPE_CHECKING:
    import polars as pl

STDIN = Path("-")
ACCESSION = r"(?:^|\|)(?:sp|tr|ref|gb|emb|dbj|gnl\|[^|]*)\|([^|]+)"  # Inside a name such as sp|P12345|KIN_HUMAN.

_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")  # As grep --color leaves it.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def plain(text: str) -> str:
    """Text that cannot steer a terminal or break a line, also from a file name, which may hold any bytes."""
    if text.isprintable():
        return text
    return _CONTROL.sub(" ", _COLOUR.sub("", text)).encode(errors="replace").decode().strip()


def one_word(name: str) -> str:
    """A name with a blank in it could not be written to FASTA."""
    return "_".join(plain(name).split())


def stored_path(path: str | Path) -> str:
    """An input's path, in a form that means the same from any folder."""
    return "-" if Path(path) == STDIN else plain(os.path.normpath(Path(path).absolute()))


def with_source(proteins: "pl.DataFrame") -> "pl.Series":
    """NAME@SOURCE for each `protein` and `source`. Blanks are escaped, since they would split it in most formats."""
    escaped = {source: re.sub(r"[%\s]", lambda found: quote(found[0]), source) for source in set(proteins["source"])}
    return (proteins["protein"] + "@" + proteins["source"].replace(escaped)).alias("qualified")


def qualified(proteins: "pl.DataFrame") -> "pl.Series":
    """A unique name for each `protein` and `source`: NAME@SOURCE where the name alone would not do."""
    names, long_names = proteins["protein"].alias("qualified"), with_source(proteins)
    # A header may already look like another protein's qualified name.
    while (clashes := names.is_duplicated() & (names != long_names)).any():
        names = long_names.zip_with(clashes, names)
    return names
