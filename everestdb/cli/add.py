"""`everestdb add`."""

from pathlib import Path
from typing import Any

import click

from everestdb.cli.running import resource_options, run
from everestdb.events import Listener


@click.command("add")
@click.argument("database", metavar="FILE", type=Path)
@click.argument("paths", metavar="FASTA...", nargs=-1, required=True, type=Path)
@click.option("--library", metavar="HMM", type=Path, help="Where the database's library is now, if it has moved.")
@click.option("--force", is_flag=True, help="Discard an unfinished add of other proteins.")
@resource_options
def command(**options: Any) -> None:
    """Add new proteins to a database.

    Families take in their new members and keep their ids, names and notes. What stays unexplained can found new
    families. FILE changes only when the work is whole, and adding the same proteins twice changes nothing.

    \b
    Example:
      everestdb add genomes.duckdb new_genome.faa
    """

    def job(listener: Listener) -> Any:
        from everestdb import pipeline

        return pipeline.add(on_event=listener, **options)

    run(job, options)
