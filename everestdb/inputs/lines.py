"""The lines of an input: a file, a member of a zip, a pipe or standard input, compressed or not."""

import hashlib
import io
import itertools
import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import IO, Any

from xopen import xopen

from everestdb.errors import InputError
from everestdb.inputs.archives import open_member
from everestdb.inputs.names import STDIN, plain

MAX_LINE_LENGTH = 20_000_000
HEAD_LENGTH, BLOCK_LENGTH = 2**16, 2**22

Line = tuple[int, str]  # Its number, from 1, and its text with the newline.


class Lines:
    """Iterate once for numbered lines, or take `blocks`; `sha256` is then the checksum of the bytes as given."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = "standard input" if path == STDIN else plain(str(path))
        self._digest = hashlib.sha256()
        self._begun: Iterator[str] | None = None

    @property
    def sha256(self) -> str:
        return self._digest.hexdigest()

    def __iter__(self) -> Iterator[Line]:
        for number, text in enumerate(itertools.chain.from_iterable(map(io.StringIO, self.blocks())), 1):
            yield number, text
            # Raised late so that a reader can first give a better reason, such as a chromosome on one line.
            if len(text) > MAX_LINE_LENGTH:
                raise self.error(number, f"the line is longer than the limit of {MAX_LINE_LENGTH:,} characters.")

    def head(self) -> str:
        """The first lines, which are still there to be read afterwards."""
        blocks = self.blocks()
        first = next(blocks, "")
        # Only a pipe is kept open, for there may be thousands of files.
        if self.path == STDIN or (os.path.exists(self.path) and not self.path.is_file()):  # noqa: PTH110
            self._begun = itertools.chain([first], blocks)
        return first

    def blocks(self) -> Iterator[str]:
        """The text in large pieces. Each ends with a line, unless that line is beyond the limit."""
        begun, self._begun = self._begun, None
        return begun or self._read()

    def error(self, line: int, problem: str, hint: str = "") -> InputError:
        return InputError(f"{self.name}, line {line}: {problem}", hint)

    def _read(self) -> Iterator[str]:
        self._digest = hashlib.sha256()
        with self._open() as raw:
            try:
                hashed = io.BufferedReader(_Hashed(raw, self._digest))
                with xopen(hashed, "rt", encoding="utf-8-sig", threads=0) as text:
                    length = HEAD_LENGTH
                    while block := text.read(length) + text.readline(MAX_LINE_LENGTH + 1):
                        yield block
                        length = BLOCK_LENGTH
            except UnicodeDecodeError as error:
                raise InputError(
                    f"{self.name} is not UTF-8 text: it is a binary file, or text in another encoding.",
                    hint="Unpack an archive, or save the file again as plain text in UTF-8.",
                ) from error
            except EOFError as error:
                raise InputError(
                    f"{self.name} is cut off: the compressed data ends early.", hint="Download or copy it again."
                ) from error
            except Exception as error:  # Each decompressor has an exception class of its own.
                raise InputError(f"{self.name} is damaged: {error}.", hint="Download or copy it again.") from error

    def _open(self) -> AbstractContextManager[IO[bytes]]:
        try:
            return nullcontext(sys.stdin.buffer) if self.path == STDIN else self.path.open("rb")
        except OSError as error:
            if member := open_member(self.path):
                return member
            raise InputError(f"{self.name} cannot be read: {error.strerror}.") from error


printable = plain  # Until its last users import plain.


def excerpt(text: str) -> str:
    """Enough of a user's text to recognise it in a message, with any control characters spelt out."""
    text = text.strip()
    return repr(text if len(text) <= 60 else f"{text[:57]}...")


class _Hashed(io.RawIOBase):
    """Hashes on the way, because a pipe can be read only once."""

    def __init__(self, raw: IO[bytes], digest: Any) -> None:
        self._raw = raw
        self._digest = digest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._raw.read(len(buffer))
        self._digest.update(data)
        buffer[: len(data)] = data
        return len(data)
