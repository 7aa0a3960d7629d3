"""`everestdb check`."""

from pathlib import Path

import click

from everestdb.database import store
from everestdb.database.checks import run_checks
from everestdb.errors import DatabaseError


@click.command("check")
@click.argument("path", metavar="FILE", type=Path)
def command(path: Path) -> None:
    """Verify that a database is whole and consistent.

    Prints each broken rule with one row that breaks it, and then exits with status 1.

    \b
    Example:
      everestdb check genomes.duckdb
    """
    with store.connect(path) as connection:
        checks = run_checks(connection)
    failed = [check for check in checks if check.failure]
    for check in failed:
        click.echo(f"{check.name}: {check.rule}\n  Broken by: {check.failure}")
    if failed:
        raise DatabaseError(
            f"{path} fails {len(failed)} of {len(checks)} checks.", hint="Restore it from a copy, or build it again."
        )
    click.echo(f"{click.format_filename(path)} passes all {len(checks)} checks.")
