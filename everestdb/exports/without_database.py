"""Output files for commands that may have no database."""

import os
from contextlib import AbstractContextManager
from pathlib import Path
from typing import IO, Any

from everestdb.database import Database, Row
from everestdb.exports.files import output_file, refuse_to_overwrite


class _Empty(Database):
    def rows(self, query: str, **values: object) -> list[Row]:
        return []


def output_beside(path: str | Path | None, inputs: list[str]) -> AbstractContextManager[IO[Any]]:
    """As `output_file`, sparing these inputs."""
    refuse_to_overwrite(path, *inputs)
    return output_file(path, _Empty(os.devnull))
