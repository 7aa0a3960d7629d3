"""The SQL files, and the tables and views that those of sql/schema define."""

import re
import zlib
from functools import cache
from pathlib import Path

# Raise it with each release whose schema differs, so that earlier releases refuse its files.
FORMAT_VERSION = 2
SQL = Path(__file__).parent.parent / "sql"


@cache
def sql_text(name: str) -> str:
    """The text of sql/NAME.sql, for example `sql_text("queries/info")`."""
    return (SQL / f"{name}.sql").read_text(encoding="utf-8")


def sql_names(folder: str) -> list[str]:
    """The names of a folder's SQL files, in order, as `sql_text` takes them."""
    return sorted(f"{folder}/{file.stem}" for file in (SQL / folder).glob("*.sql"))


@cache
def text(working: bool = False) -> str:
    """The statements of the working tables, on which no result depends, or else of everything else."""
    return "\n".join(sql_text(name) for name in sql_names("schema") if name.endswith("_working") == working)


def definitions(kind: str, working: bool = False) -> dict[str, str]:
    """The CREATE statement of each TABLE or each VIEW, in order."""
    statements = re.finditer(rf"^CREATE {kind} (\w+).*?;$", text(working), re.MULTILINE | re.DOTALL)
    return {statement[1]: statement[0] for statement in statements}


def comments(names: list[str]) -> str:
    """The COMMENT statements of these tables and views, and of their columns."""
    statements = re.finditer(r"^COMMENT ON \w+ (\w+).*?;$", text(), re.MULTILINE | re.DOTALL)
    return "\n".join(statement[0] for statement in statements if statement[1] in names)


def stamp() -> dict[str, str]:
    """The rows of `meta` in a file that has exactly this schema."""
    checksum = f"{zlib.crc32(text().encode()):08x}"
    return {"application": "everestdb", "format_version": str(FORMAT_VERSION), "schema_checksum": checksum}
