"""everestdb curate"""

import click

from everestdb.cli.pages import database_argument, print_facts, printable
from everestdb.database.queries import VERDICTS, Database
from everestdb.exports.text import title


@click.group("curate", subcommand_metavar="ACTION ...")
@database_argument
@click.pass_context
def command(context: click.Context, database: Database) -> None:
    """Record what you make of a family.

    \b
    everestdb curate proteins.duckdb note EV000042 --name Hook --verdict accepted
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
