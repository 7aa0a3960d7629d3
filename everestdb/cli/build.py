"""`everestdb build`."""

from pathlib import Path
from typing import Any

import click

from everestdb.cli.running import resource_options, run
from everestdb.events import Listener
from everestdb.parameters import Parameters


@click.command("build")
@click.argument("paths", metavar="FASTA...", nargs=-1, required=True, type=Path)
@click.option("-o", "--output", metavar="FILE", required=True, type=Path, help="The database to write.")
@click.option(
    "--rounds",
    type=click.IntRange(min=1),
    metavar="N",
    default=Parameters().rounds,
    show_default=True,
    help="Rounds of clustering, modelling and searching.",
)
@click.option("--reference", metavar="TABLE", type=Path, help="Known domains, to train the selector on.")
@click.option(
    "--analysis",
    metavar="NAME",
    default="Pfam",
    show_default=True,
    help="The member database to take from an InterProScan or protein2ipr reference.",
)
@click.option("--force", is_flag=True, help="Replace an existing database, or unfinished work on other input.")
@resource_options
def command(rounds: int, **options: Any) -> None:
    """Find the domain families of a set of proteins.

    Each FASTA is a file, a folder or - for standard input. Aligned FASTA, A3M, GenBank, GenPept, EMBL and UniProt
    files also work, compressed or not. An interrupted build resumes when you give the same command again.

    \b
    Example:
      everestdb build genomes/*.faa.gz -o genomes.duckdb
    """

    def job(listener: Listener) -> Any:
        from everestdb import pipeline

        return pipeline.build(parameters=Parameters(rounds=rounds), on_event=listener, **options)

    run(job, options["threads"])
