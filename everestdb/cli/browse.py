"""everestdb browse"""

import gc
import sys
from pathlib import Path

import click

from everestdb.cli.pages import database_argument
from everestdb.database.queries import Database
from everestdb.errors import InputError


@click.command("browse")
@database_argument
@click.argument("name", required=False)
@click.option(
    "--theme",
    type=click.Choice(("dark", "light", "terminal")),
    envvar="EVERESTDB_THEME",
    show_envvar=True,
    default="dark",
    help="Default: dark. terminal keeps your terminal's own colours.",
)
def command(database: Database, name: str | None, theme: str) -> None:
    """Explore a database in the terminal, and judge its families. Press ? there for the keys.

    NAME is a family, a reference accession or a protein to start on.

    \b
    everestdb browse proteins.duckdb
    everestdb browse proteins.duckdb EV000042 --theme light
    """
    # What the imports make lives to the end. Searching it for garbage would slow the start, and later stall keys.
    from everestdb.tui.app import Browser
    from everestdb.tui.dialogs.go_to import find

    gc.freeze()
    gc.collect()  # With nothing to search, but later ones now come at their usual pace.

    with database.connection():  # A file that cannot be used is explained before the screen is taken over.
        start = find(database, name) if name else None
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError("browse needs a terminal.", hint="In a script, use `everestdb families` or `everestdb sql`.")
    browser = Browser(database, theme, start, history_file=Path(click.get_app_dir("everestdb")) / "sql_history")
    browser.run()
    sys.exit(browser.return_code)
