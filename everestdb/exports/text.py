"""Users' words inside line-based formats."""

import io
import re
from typing import IO

from everestdb.database.facts import given_name
from everestdb.database.queries import Row

# Older databases hold them, in headers and notes, and they must not steer a terminal or end a C string.
CONTROL_CHARACTERS = r"[\x00-\x08\x0b-\x1f\x7f-\x9f]"  # All but the tab and the newline.
REPLACEMENT = "\ufffd"  # Not a blank, which would split a name.
_CONTROL = re.compile(CONTROL_CHARACTERS)


class PlainText(io.StringIO):
    """Passes text on to `handle` with its control characters replaced. It keeps nothing, and closes nothing."""

    def __init__(self, handle: IO[str]) -> None:
        super().__init__()
        self._handle = handle

    def write(self, text: str) -> int:
        return self._handle.write(_CONTROL.sub(REPLACEMENT, text))

    def isatty(self) -> bool:
        return self._handle.isatty()


def one_line(text: str) -> str:
    return _CONTROL.sub(REPLACEMENT, " ".join(text.split()))


def title(family: Row) -> str:
    """What stands beside a family's id: its name, or else its label."""
    return one_line(given_name(family) or family.get("label") or "")


def not_a_comment(name: str) -> str:
    """A name that can start a line in formats where # starts a comment and // ends a record."""
    return f"%{ord(name[0]):02X}{name[1:]}" if name.startswith(("#", "//")) else name


def domain_name(domain: Row) -> str:
    return f"{domain['protein']}/{domain['seq_start']}-{domain['seq_end']}"
