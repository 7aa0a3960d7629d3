"""The lines of an input: a file, a pipe or standard input, compressed or not."""

import hashlib
import io
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any, BinaryIO

from xopen import xopen

from everestdb.errors import InputError
from everestdb.inputs.names import STDIN, plain

MAX_LINE_LENGTH = 20_000_000

Line = tuple[int, str]  # Its number, from 1, and its text with the newline.


class Lines:
    """Iterate once for numbered lines; `sha256` is then the checksum of the bytes as given."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = "standard input" if path == STDIN else plain(str(path))
        self._digest = hashlib.sha256()

    @property
    def sha256(self) -> str:
        return self._digest.hexdigest()

    def __iter__(self) -> Iterator[Line]:
        try:
            stream = nullcontext(sys.stdin.buffer) if self.path == STDIN else self.path.open("rb")
        except OSError as error:
            raise InputError(f"{self.name} cannot be read: {error.strerror}.") from error
        with stream as raw:
            for number, text in enumerate(self._decode(raw), 1):
                yield number, text
                # Raised late so that a reader can first give a better reason, such as a chromosome on one line.
                if len(text) > MAX_LINE_LENGTH:
                    raise self.error(number, f"the line is longer than the limit of {MAX_LINE_LENGTH:,} characters.")

    def error(self, line: int, problem: str, hint: str = "") -> InputError:
        return InputError(f"{self.name}, line {line}: {problem}", hint)

    def _decode(self, raw: BinaryIO) -> Iterator[str]:
        try:
            with xopen(io.BufferedReader(_Hashed(raw, self._digest)), "rt", encoding="utf-8-sig", threads=0) as text:
                while line := text.readline(MAX_LINE_LENGTH + 1):
                    yield line
        except UnicodeDecodeError as error:
            raise InputError(
                f"{self.name} is not UTF-8 text: it is a binary file, or text in another encoding.",
                hint="Unpack a zip or tar archive, or save the file again as plain text in UTF-8.",
            ) from error
        except EOFError as error:
            raise InputError(
                f"{self.name} is cut off: the compressed data ends early.", hint="Download or copy it again."
            ) from error
        except Exception as error:  # Each decompressor has an exception class of its own.
            raise InputError(f"{self.name} is damaged: {error}.", hint="Download or copy it again.") from error


printable = plain  # Until known/reference.py imports stored_path.


def excerpt(text: str) -> str:
    """Enough of a user's text to recognise it in a message, with any control characters spelt out."""
    text = text.strip()
    return repr(text if len(text) <= 60 else f"{text[:57]}...")


class _Hashed(io.RawIOBase):
    """Hashes on the way, because a pipe can be read only once."""

    def __init__(self, raw: BinaryIO, digest: Any) -> None:
        self._raw = raw
        self._digest = digest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._raw.read(len(buffer))
        self._digest.update(data)
        buffer[: len(data)] = data
        return len(data)
