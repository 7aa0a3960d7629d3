"""Time every export and page of any databases, from the command line and in a running Python.

uv run python benchmarks/exports.py FILE.duckdb...

The pages are those of the largest family and the longest protein. benchmarks/tui.py times the browser.
"""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import polars as pl
from measuring import EVERESTDB, run, show

import everestdb
from everestdb.exports import FORMATS

OF_ONE_FAMILY = ("afa", "a3m")


def jobs(path: Path, folder: Path) -> Iterator[tuple[str, list, Callable[[], object]]]:
    """A name, the command's arguments, and the calls that fetch or write the same."""
    database = everestdb.open(path)
    family = database.families()["family"][0]
    protein = database.sql("SELECT arg_max(protein, length) FROM proteins").item()
    parts = (database.members, database.architectures, database.links, database.gene_neighbours)
    yield "sql", ["sql", path, "SELECT 1"], partial(database.sql, "SELECT 1")
    yield "info", ["info", path], database.info
    yield "families", ["families", path], database.families
    yield "family", ["family", path, family], lambda: [part(family) for part in parts]
    yield "protein", ["protein", path, protein], partial(database.protein, protein)
    database.export("hmm", folder / "warm", families=family)  # Imports are no part of a running Python's time.
    for format in FORMATS:
        chosen = [family] if format in OF_ONE_FAMILY else None
        arguments = ["export", path, format, "-o", folder / f"cli.{format}", *(["--family", family] if chosen else [])]
        yield f"export {format}", arguments, partial(database.export, format, folder / format, families=chosen)


def times(path: Path, left_out: list[str]) -> Iterator[dict]:
    with tempfile.TemporaryDirectory() as folder:
        for name, arguments, call in jobs(path, Path(folder)):
            if name.removeprefix("export ") not in left_out:
                start = time.process_time()
                call()
                yield {"command": name, "column": f"{path.stem} Python", "cpu": time.process_time() - start}
                yield {"command": name, "column": f"{path.stem} CLI", "cpu": run(EVERESTDB, *arguments)[1]}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", type=Path, nargs="+", metavar="FILE")
    parser.add_argument("--without", nargs="+", default=[], metavar="NAME", help="Formats or pages to leave out.")
    options = parser.parse_args()
    rows = [row for path in options.paths for row in times(path, options.without)]
    show("CPU seconds", pl.DataFrame(rows).pivot("column", index="command", values="cpu"))
