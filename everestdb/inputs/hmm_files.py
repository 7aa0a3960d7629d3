"""HMMER3 models from a user's file: text or binary, compressed or not."""

import codecs
import io
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from xopen import xopen

from everestdb.errors import InputError
from everestdb.inputs.lines import excerpt
from everestdb.inputs.names import plain

if TYPE_CHECKING:
    from pyhmmer.plan7 import HMM

_TEXT_START = b"HMMER"
_BINARY_TAG = b"\xed\xed\xe8"  # After a byte for the format's version.
_INDEX_ENDINGS = (".h3f", ".h3i", ".h3p")
_TOLERANCE = 0.01  # In a sum of probabilities, which text files round.


def models_file(path: str | Path) -> Path:
    """The file that holds the models. As in HMMER, a pressed library goes by the name of the text that it came from."""
    path = Path(path)
    pressed = path.with_suffix(".h3m") if path.suffix in _INDEX_ENDINGS else Path(f"{path}.h3m")
    return pressed if pressed.is_file() and (path.suffix in _INDEX_ENDINGS or not path.exists()) else path


def is_hmm_file(path: str | Path) -> bool:
    """By its content. A pipe is not looked at, since that would use it up."""
    try:
        if not models_file(path).is_file():
            return False
        with xopen(models_file(path), "rb", threads=0) as stream:
            start = stream.read(200)
    except Exception:  # Whoever reads it next can say what is wrong.
        return False
    return start[1:4] == _BINARY_TAG or start.removeprefix(codecs.BOM_UTF8).lstrip().startswith(_TEXT_START)


def read_hmms(path: str | Path) -> Iterator["HMM"]:
    """Each model in turn. A damaged file raises InputError where the damage is."""
    from pyhmmer import easel, errors, plan7

    name, path = plain(str(path)), models_file(path)
    require_hmm_file(path)
    last = None
    try:
        with xopen(path, "rb", threads=0) as stream:
            is_binary = stream.peek(4)[1:4] == _BINARY_TAG  # type: ignore[attr-defined]
            for part in [stream] if is_binary else _records(stream):
                with plan7.HMMFile(part, alphabet=easel.Alphabet.amino()) as file:
                    for hmm in file:
                        hmm.validate(_TOLERANCE)
                        last = hmm.name
                        yield hmm
    except errors.AlphabetMismatch as error:
        raise InputError(f"{name} holds models of nucleotides, not of proteins.") from error
    except Exception as error:  # HMMER and each decompressor have exception classes of their own.
        place = f"after the model {excerpt(last)}" if last else "in its first model"
        raise InputError(f"{name} is cut off or damaged {place}.", hint="Download or copy it again.") from error
    if last is None:
        raise InputError(f"{name} holds no model.", hint="Download or copy it again.")


def require_hmm_file(path: Path) -> None:
    if is_hmm_file(path):
        return
    if not path.is_file():
        raise InputError(f"{plain(str(path))} {'is not a plain file' if path.exists() else 'does not exist'}.")
    raise InputError(
        f"{plain(str(path))} is not a library of HMMER3 models.",
        hint="Give a file such as Pfam-A.hmm.gz, or one that hmmbuild or hmmpress wrote.",
    )


def _records(stream: BinaryIO) -> Iterator[BinaryIO]:
    """A text file's models. HMMER itself passes over a last one that is cut off, and crashes on one with no ALPH."""
    lines: list[bytes] = []
    for line in stream:
        lines.append(line)
        if line.startswith(b"//"):
            record, lines = b"".join(lines).removeprefix(codecs.BOM_UTF8), []
            if b"\nALPH " not in record:
                raise ValueError("no alphabet")
            yield io.BytesIO(record)
    if any(map(bytes.strip, lines)):
        raise EOFError
