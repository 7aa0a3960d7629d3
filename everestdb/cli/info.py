"""everestdb info"""

import click

from everestdb.cli.pages import database_argument, heading, print_facts, print_table
from everestdb.database import facts
from everestdb.database.queries import Database


@click.command("info")
@database_argument
def command(database: Database) -> None:
    """Show a database's counts, coverage, parameters and stage times.

    With known domains attached, it also shows what the families annotate beyond them.
    """
    with database.held():
        totals, stages = database.totals(), database.rows("stage_times")
        orphans, provenance = facts.orphaned_notes(database), facts.provenance(database, with_folders=True)
    print_facts(facts.contents(totals) | facts.beyond_reference(totals) | orphans)
    heading("Made from")
    print_facts(provenance)
    heading("Time")
    total = {"stage": "total"} | {time: sum(row[time] for row in stages) for time in ("wall_seconds", "cpu_seconds")}
    print_table(
        ["stage", "seconds", "CPU seconds"],
        [[row["stage"], f"{row['wall_seconds']:.1f}", f"{row['cpu_seconds']:.1f}"] for row in [*stages, total]],
    )
