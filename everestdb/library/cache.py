"""A library, parsed once into a file that is named by the library's checksum and mapped a part at a time."""

import atexit
import hashlib
import itertools
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import platformdirs
import polars as pl
import pyarrow as pa

from everestdb.code_stamps import checksum, with_imports
from everestdb.engine import hmmer
from everestdb.engine.hmmsearch import Model, Statistics
from everestdb.errors import InputError
from everestdb.events import Listener, Notice, ignore
from everestdb.inputs.clans import read_clans
from everestdb.inputs.domain_tables import unversioned
from everestdb.inputs.hmm_files import models_file, read_hmms, require_hmm_file
from everestdb.inputs.lines import excerpt
from everestdb.inputs.names import one_word, plain, stored_path
from everestdb.kernels import forward, profiles

MODELS_PER_BATCH = 100
_MODELS = {"family": pl.String, "name": pl.String, "label": pl.String, "length": pl.Int32}
_SCHEMA = pa.schema(
    {
        **dict.fromkeys(["family", "name", "label"], pa.string()),
        "length": pa.int32(),
        **dict.fromkeys(["gathering", "statistics", "composition"], pa.list_(pa.float64())),
        **dict.fromkeys(["profile", "rows"], pa.binary()),
    }
)


class Entry(NamedTuple):
    """One model, as the filters and as the scoring want it."""

    profile: np.ndarray
    model: Model
    gathering: list[float] | None  # For a sequence and for a domain.


class Library(NamedTuple):
    path: str
    sha256: str
    cached: Path
    models: pl.DataFrame  # family, name, label, length and clan, in the library's order.

    @property
    def has_clans(self) -> bool:
        return self.models["clan"].count() > 0

    def part(self, models: range) -> pa.Table:
        """Takes no memory until it is read, and none once it is dropped."""
        return _mapped(self.cached).slice(models.start, len(models))

    def with_clans(self, clans: dict[str, str]) -> "Library":
        of = [pl.col(key).replace_strict(clans, default=None, return_dtype=pl.String) for key in ("family", "name")]
        return self._replace(models=self.models.with_columns(clan=pl.coalesce(of)))


def open_library(path: str | Path, clans: str | Path | None = None, listener: Listener = ignore) -> Library:
    file = models_file(path)
    require_hmm_file(file)
    with file.open("rb") as stream:
        sha256 = hashlib.file_digest(stream, "sha256").hexdigest()
    library = cached_library(stored_path(file), sha256) or _parsed(file, sha256, listener)
    if clans is None:
        return library
    return library.with_clans(read_clans(clans, {*library.models["family"], *library.models["name"]}))


def cached_library(path: str, sha256: str, folder: Path | None = None) -> Library | None:
    """None unless this version of the code has parsed a library with this checksum."""
    cached = (folder or _folder()) / f"{sha256}.arrow"
    try:
        table = _mapped(cached)
    except (OSError, pa.ArrowException):
        return None
    if table.schema.metadata != _stamp():
        return None
    models = pl.DataFrame(table.select(list(_MODELS)).to_pydict(), _MODELS)
    return Library(path, sha256, cached, models.with_columns(clan=pl.lit(None, pl.String)))


def entries(part: pa.Table) -> list[Entry]:
    def array(cell: pa.Scalar, kind: type, width: int) -> np.ndarray:
        return np.frombuffer(cell.as_buffer(), kind).reshape(-1, width)

    small = part.select(["gathering", "statistics", "composition"]).to_pydict().values()
    return [
        Entry(
            array(profile, np.int8, profiles.ROW),
            Model(array(rows, np.float32, forward.ROW), np.array(composition), Statistics(*statistics)),
            gathering,
        )
        for profile, rows, gathering, statistics, composition in zip(part["profile"], part["rows"], *small, strict=True)
    ]


def _folder() -> Path:
    return platformdirs.user_cache_path("everestdb") / "libraries"


def _stamp() -> dict[bytes, bytes]:
    return {b"code": checksum(with_imports(Path(__file__))).encode()}


def _mapped(cached: Path) -> pa.Table:
    with pa.memory_map(str(cached)) as source:
        return pa.ipc.open_file(source).read_all()


def _parsed(file: Path, sha256: str, listener: Listener) -> Library:
    listener(Notice(f"Reading {plain(file.name)}. Later runs find it in {_folder()}."))
    try:
        folder = _written(file, sha256, _folder())
    except OSError as error:  # A cluster's nodes often have a home folder that is full or read-only.
        listener(Notice(f"{_folder()} cannot be written ({error.strerror}), so the library is kept for this run only."))
        folder = Path(tempfile.mkdtemp(prefix="everestdb-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        try:
            _written(file, sha256, folder)
        except OSError as error:
            raise InputError(
                f"There is no room to unpack {plain(str(file))}: {error.strerror}.",
                hint="Set XDG_CACHE_HOME to a folder with 160 bytes free for each column of its models.",
            ) from error
    library = cached_library(stored_path(file), sha256, folder)
    assert library is not None
    return library


def _written(file: Path, sha256: str, folder: Path) -> Path:
    """Whole or not at all, so that runs side by side need no lock."""
    folder.mkdir(parents=True, exist_ok=True)
    unfinished, rows = folder / f"{sha256}.{os.urandom(6).hex()}.tmp", _rows(file)
    try:
        with unfinished.open("wb") as sink, pa.ipc.new_file(sink, _SCHEMA.with_metadata(_stamp())) as writer:
            while batch := list(itertools.islice(rows, MODELS_PER_BATCH)):
                writer.write_batch(pa.RecordBatch.from_pylist(batch, _SCHEMA))
        unfinished.replace(folder / f"{sha256}.arrow")
    finally:
        unfinished.unlink(missing_ok=True)
    return folder


def _rows(file: Path) -> Iterator[dict[str, object]]:
    for hmm in read_hmms(file):
        if hmm.evalue_parameters.f_tau is None:
            raise InputError(
                f"{plain(str(file))}: the model {excerpt(hmm.name)} has no STATS lines, so its scores have no meaning.",
                hint="Make it again with hmmbuild.",
            )
        model = Model.of(hmm)
        yield {
            "family": one_word(unversioned(hmm.accession) if hmm.accession else hmm.name),
            "name": one_word(hmm.name),
            "label": hmm.description and plain(hmm.description),
            "length": hmm.M,
            "gathering": hmm.cutoffs.gathering,
            "statistics": model.statistics,
            "composition": model.composition,
            "profile": hmmer.profile_of(hmm).tobytes(),
            "rows": model.rows.tobytes(),
        }
