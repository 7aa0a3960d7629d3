"""Works out which of the proteins given to `add` a database lacks, and which source each file belongs to."""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from everestdb.database import store
from everestdb.events import Listener, Notice
from everestdb.inputs.proteins import ProteinInput
from everestdb.inputs.sources import possible_names


def new_proteins(connection: store.Connection, given: ProteinInput, listener: Listener) -> ProteinInput | None:
    """What is left of `given`, under source names that do not clash with stored ones. None if nothing is left."""
    stored_files = connection.execute("SELECT source, sha256 FROM input_files WHERE kind = 'sequences'").fetchall()
    checksums_of: dict[str, set[str]] = defaultdict(set)
    for source, sha256 in stored_files:
        checksums_of[source].add(sha256)
    taken = set(given.files["source"])
    by_source = given.proteins.partition_by("source", as_dict=True)
    names: dict[str, str] = {}
    additions = []
    files = given.files.group_by("source", maintain_order=True).agg(pl.col("path").first(), "sha256")
    for source, path, checksums in files.rows():
        # An annotation's proteins also depend on its genome.
        if same := next((name for name, stored in checksums_of.items() if stored.issuperset(checksums)), None):
            listener(Notice(f"{path} is already in the database, as {same}."))
            continue
        options = (name for name in _names_to_try(source, Path(path)) if name == source or name not in taken)
        for name in options:
            proteins = by_source[source,]
            fresh = _growth(connection, name, proteins) if name in checksums_of else proteins
            if fresh is not None:
                break
        assert fresh is not None  # The options never run out.
        if fresh.is_empty():
            listener(Notice(f"The proteins of {path} are already in the database, as {name}."))
            continue
        if name != source:
            listener(Notice(f"Another file is stored as {source}, so {path} becomes the source {name}."))
        names[source] = name
        taken.add(name)
        additions.append(fresh)
    if not additions:
        return None
    dropped = set(given.files["source"]) - set(names)
    added = pl.concat(additions)
    genes = given.genes.join(added, ["source", "protein"], "semi", maintain_order="left")
    frames = (added, given.issues, given.files, genes)
    source_column = pl.col("source")
    return ProteinInput(
        *(frame.filter(~source_column.is_in(dropped)).with_columns(source_column.replace(names)) for frame in frames)
    )


def _names_to_try(source: str, path: Path) -> Iterator[str]:
    longer = [name for name in possible_names(path) if len(name) > len(source)]
    return itertools.chain([source], longer[:1], (f"{source}_{n}" for n in itertools.count(2)))


def _growth(connection: store.Connection, source: str, proteins: pl.DataFrame) -> pl.DataFrame | None:
    """The new proteins, if the file is another version of a stored source: one of the two holds all of the other."""
    stored = connection.sql(store.sql_text("pipeline/source_proteins"), params={"source": source}).pl()
    fresh = proteins.join(stored, on=["protein", "residues"], how="anti", maintain_order="left")
    n_shared = proteins.height - fresh.height
    return fresh if n_shared == min(stored.height, proteins.height) else None
