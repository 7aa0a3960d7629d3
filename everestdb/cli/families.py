"""everestdb families"""

import sys
from typing import Any

import click

from everestdb.cli.pages import database_argument, print_facts, print_table
from everestdb.database.facts import best_match, orphaned_notes
from everestdb.database.queries import SORT_COLUMNS, VERDICTS, Database, FamilyFilter, Row
from everestdb.exports.delimited import write_delimited
from everestdb.exports.text import PlainText, title

TERMINAL_ROWS = 40
_ALPHABETICAL = ("family", "label", "reference_family", "reference_name", "known_name", "name", "note", "verdict")


@click.command("families")
@database_argument
@click.option("-s", "--search", metavar="TEXT", help="In the id, label, note, flags, known match or members' headers.")
@click.option("--min-size", type=click.IntRange(0, 10**9), metavar="N", help="At least this many domains.")
@click.option("--max-size", type=click.IntRange(0, 10**9), metavar="N", help="At most this many domains.")
@click.option("--min-confidence", type=click.FloatRange(0, 1), metavar="P", help="At least this confidence.")
@click.option("--source", metavar="NAME", help="With a member in this source.")
@click.option("--novel/--known", default=None, help="Not explained by the reference, or explained.")
@click.option("--examined/--not-examined", default=None, help="Either of those, or neither: the reference cannot say.")
@click.option("--verdict", type=click.Choice(VERDICTS), help="With this verdict of yours.")
@click.option(
    "--sort",
    type=click.Choice(SORT_COLUMNS),
    default="n_domains",
    metavar="COLUMN",
    help="A column of the families view. Default: n_domains.",
)
@click.option("--reverse", is_flag=True, help="Smallest first, or Z to A.")
@click.option(
    "-n",
    "--limit",
    type=click.IntRange(0, 10**9),
    metavar="N",
    help=f"Default: {TERMINAL_ROWS} on a terminal. 0 lists all.",
)
def command(database: Database, sort: str, reverse: bool, limit: int | None, **filters: Any) -> None:
    """List families: a table on a terminal, TSV in a pipe.

    \b
    everestdb families proteins.duckdb --search kinase
    everestdb families proteins.duckdb --novel --min-size 10 --sort confidence
    """
    on_terminal = sys.stdout.isatty()
    if limit is None and on_terminal:
        limit = TERMINAL_ROWS
    where = FamilyFilter(**filters)
    with database.held():
        database.check_filter(where)
        families = database.families(where, sort, (sort in _ALPHABETICAL) == reverse, limit or None)
        orphans = orphaned_notes(database) if on_terminal else {}
    columns = ["family", "label", "n_domains", "median_length", "confidence", "match", "flags", "verdict", "n_proteins"]
    rows = list(map(_cells, families))
    if not on_terminal:
        write_delimited(columns, rows, PlainText(sys.stdout))
    elif not families:
        click.echo("No families match.")
    else:
        used = [index for index in range(len(columns)) if any(row[index] for row in rows)]
        short_names = [name.removeprefix("n_").removeprefix("median_") for name in columns]
        print_table([short_names[index] for index in used], [[row[index] for index in used] for row in rows])
        if len(families) < families[0]["n_matching"]:
            click.secho(f"{len(families):,} of {families[0]['n_matching']:,} families; -n 0 lists all.", dim=True)
    print_facts(orphans)


def _cells(family: Row) -> list[str]:
    return [
        family["family"],
        title(family),
        str(family["n_domains"]),
        str(family["median_length"]),
        f"{family['confidence']:.2f}",
        best_match(family),
        ",".join(family["flags"]),
        family["verdict"] or "",
        str(family["n_proteins"]),
    ]
