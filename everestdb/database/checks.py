"""The invariants of a database. Each file of sql/checks/ states one on its first line and selects what breaks it."""

from typing import NamedTuple

from everestdb.database import store
from everestdb.database.migration import quoted


class Check(NamedTuple):
    name: str
    rule: str
    failure: str | None  # None when the rule holds.


def run_checks(connection: store.Connection) -> list[Check]:
    checks = []
    for name in store.sql_names("checks"):
        query = store.sql_text(name)
        rule = query.splitlines()[0].removeprefix("-- ")
        checks.append(Check(name.removeprefix("checks/"), rule, _first_violation(connection, query)))
    return [*checks, Check("readable", "Every table and view can be read.", _first_unreadable(connection))]


def _first_violation(connection: store.Connection, query: str) -> str | None:
    try:
        violations = connection.sql(query).limit(1)
        for row in violations.fetchall():
            return ", ".join(f"{column} {value}" for column, value in zip(violations.columns, row, strict=True))
    except store.Error as error:
        return str(error).splitlines()[0]
    return None


def _first_unreadable(connection: store.Connection) -> str | None:
    """Hashing every value makes DuckDB verify each block's checksum. Views, which can be vast, are only bound."""
    for catalog, name, kind in connection.execute(
        "SELECT table_catalog, table_name, table_type FROM information_schema.tables WHERE table_schema = 'main'"
    ).fetchall():
        relation = f"{quoted(catalog)}.main.{quoted(name)}"
        query = f"DESCRIBE FROM {relation}" if kind == "VIEW" else f"SELECT max(hash(COLUMNS(*))) FROM {relation}"
        try:
            connection.execute(query).fetchall()
        except store.Error as error:
            return f"{name}: {str(error).splitlines()[0]}"
    return None
