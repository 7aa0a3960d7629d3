"""A checksum for each step, of its code, parameters and inputs. Two steps with the same one write the same rows."""

import hashlib
import inspect
import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from everestdb import errors
from everestdb.code_stamps import checksum, content, with_imports
from everestdb.database import coordinates, schema, store
from everestdb.staging.contract import Stage


class Planned(NamedTuple):
    stage: Stage
    round: int  # 0 outside the rounds.
    title: str
    arguments: dict[str, Any]  # Beyond its Step: groups of parameters, switches, or the input to store.


def fingerprints(plan: Sequence[Planned], connection: store.Connection, release: int) -> Iterator[str]:
    """One for each step. Those after a step that stores input can be asked for only once it has run."""
    versions: dict[str, str] = {}
    tables = schema.definitions("TABLE") | schema.definitions("TABLE", working=True)
    for stage, round, _, arguments in plan:
        code = checksum([*_modules(stage), *queries_of(stage).values(), *stage.trained(round)])
        read = [(table, versions.get(table)) for table in sorted(stage.reads)]
        written = [tables.get(table) for table in sorted(stage.writes)]
        fingerprint = _digest(stage.name, code, release, round, stage.stores_input or arguments, read, written)
        yield fingerprint
        for table in stage.writes:
            versions[table] = _digest(
                _contents(connection, table) if stage.stores_input else (versions.get(table), fingerprint)
            )


@cache
def queries_of(stage: Stage) -> dict[str, Path]:
    """The queries whose names stand in its code."""
    names = {name.decode() for module in _modules(stage) for name in re.findall(rb'"(\w+)"', content(module))}
    return {file.stem: file for file in sorted((schema.SQL / "stages").glob("*.sql")) if file.stem in names}


@cache
def _modules(stage: Stage) -> list[Path]:
    """The wording of errors shapes no row, but the runner's change of coordinates does."""
    own, of_errors = (with_imports(Path(inspect.getfile(code))) for code in (stage.function, errors))
    return [*(module for module in own if module not in of_errors), Path(coordinates.__file__)]


def _contents(connection: store.Connection, table: str) -> list[Any]:
    return connection.execute(f"SELECT count(*), sum(hash(whole_row)) FROM {table} AS whole_row").fetchall()


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()
