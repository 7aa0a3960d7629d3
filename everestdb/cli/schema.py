"""everestdb schema"""

import itertools
import tempfile

import click

from everestdb.cli.pages import heading, print_facts, printable
from everestdb.database import store
from everestdb.database.queries import Database
from everestdb.errors import InputError


@click.command("schema")
@click.argument("file", required=False)
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option("--tables", is_flag=True, help="List the tables behind the views too. They may change between versions.")
def command(file: str | None, names: tuple[str, ...], tables: bool) -> None:
    """List the views and their columns: those of FILE, or else those that a build would make.

    \b
    everestdb schema
    everestdb schema proteins.duckdb families
    """
    columns = Database(file).rows("schema") if file else _built_in_schema()
    relations = {name: list(rows) for name, rows in itertools.groupby(columns, lambda row: row["relation"])}
    views = [name for name, rows in relations.items() if rows[0]["kind"] == "view"]
    if unknown := set(names) - set(relations):
        raise InputError(f"There is no view or table {min(unknown)!r}.", hint=f"The views are {', '.join(views)}.")
    for name in names or (relations if tables else views):
        rows = relations[name]
        heading(name)
        click.echo(printable(rows[0]["relation_comment"]))
        width = max(len(row["type"]) for row in rows)
        print_facts({f"  {row['column']}": f"{row['type']:<{width}}  {row['comment']}".rstrip() for row in rows})


def _built_in_schema() -> list[dict[str, str]]:
    with tempfile.TemporaryDirectory() as folder, store.create(f"{folder}/empty.duckdb") as connection:
        return store.dicts(connection.sql(store.sql_text("queries/schema")))
