"""everestdb curate"""

from collections.abc import Callable
from typing import Any

import click

from everestdb.cli.compiling import announcing_kernels
from everestdb.cli.pages import database_argument, print_facts, printable
from everestdb.curation import actions
from everestdb.curation.outcome import Outcome
from everestdb.database.queries import VERDICTS, Database
from everestdb.exports.text import title


@click.group("curate", subcommand_metavar="ACTION ...")
@database_argument
@click.pass_context
def command(context: click.Context, database: Database) -> None:
    """Name or judge a family, or mend it. A mended family gets a new model, and its members are found again.

    A family is given by its id, your name for it, or PROTEIN/RESIDUE. Columns count along its consensus.

    \b
    everestdb curate proteins.duckdb note EV000042 --name Hook --verdict accepted
    everestdb curate proteins.duckdb cut Hook 85
    everestdb curate proteins.duckdb undo
    """
    context.obj = database


@command.command()
@click.argument("key", metavar="ID")
@click.option("--name", metavar="TEXT", help="Shown in place of its id. No two families share one.")
@click.option("--note", metavar="TEXT", help="Anything that you want to remember.")
@click.option("--verdict", type=click.Choice((*VERDICTS, "")), metavar="|".join(VERDICTS))
@click.pass_obj
def note(database: Database, key: str, name: str | None, note: str | None, verdict: str | None) -> None:
    """Give a family a name, a note or a verdict.

    What you leave out stays as it is, and an empty text, "", removes it.
    """
    if name is note is verdict is None:
        raise click.UsageError("Give --name, --note or --verdict.")
    id = database.family(key)["family"]  # The key may be the name that is about to change.
    database.save_note(id, name, note, verdict)
    family = database.family(id)
    click.secho(printable(f"{id}  {title(family)}"), bold=True)
    print_facts({"Verdict": family["verdict"], "Note": family["note"]})


@command.command()
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@click.pass_obj
def join(database: Database, first: str, second: str) -> None:
    """Make one domain of two that lie side by side.

    The result has the id of A. But a family that mostly occurs without the other keeps its id and those members.
    """
    _edit(actions.join, database, first, second)


@command.command()
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@click.pass_obj
def merge(database: Database, first: str, second: str) -> None:
    """Make one family of two sisters, with the id of A."""
    _edit(actions.merge, database, first, second)


@command.command()
@click.argument("key", metavar="ID")
@click.argument("column", type=int)
@click.pass_obj
def cut(database: Database, key: str, column: int) -> None:
    """Make a new family of the columns after COLUMN."""
    _edit(actions.cut, database, key, column)


@command.command(context_settings={"ignore_unknown_options": True})  # START may have a minus sign.
@click.argument("key", metavar="ID")
@click.argument("columns", metavar="START-END")
@click.pass_obj
def ends(database: Database, key: str, columns: str) -> None:
    """Trim a model, or extend it along its members.

    Of 100 columns, 11-100 trims ten from the start, -9-100 adds ten there, and 1-130 adds thirty at the end.
    """
    _edit(actions.ends, database, key, *actions.parse_ends(columns))


@command.command()
@click.argument("key", metavar="ID")
@click.argument("protein")
@click.pass_obj
def drop(database: Database, key: str, protein: str) -> None:
    """Take a protein from a family. PROTEIN/START-END takes one of its domains."""
    _edit(actions.drop, database, key, protein)


@command.command()
@click.pass_obj
def undo(database: Database) -> None:
    """Take back the last action. Repeat it to go further back."""
    _report(actions.undo(database))


@announcing_kernels
def _edit(action: Callable[..., Outcome], *arguments: Any) -> None:
    _report(action(*arguments))


def _report(outcome: Outcome) -> None:
    click.secho(printable(outcome.action), bold=True)
    for line in outcome.lines:
        click.echo(line)
