"""`everestdb build`."""

import os
from pathlib import Path
from typing import Any

import click

from everestdb.cli.running import resource_options, run
from everestdb.events import Listener
from everestdb.parameters import DEFAULT_ROUNDS

TINY_BYTES = 100_000  # On less input than this, threads cost more than they save.


def _settings(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    settings: dict[str, str] = {}
    for text in given:
        name, equals, value = map(str.strip, text.partition("="))
        if not equals:
            raise click.BadParameter(f"{text!r} is not NAME=VALUE, as in cut.min_length=25.")
        if settings.setdefault(name, value) != value:
            raise click.BadParameter(f"{name} is set to both {settings[name]} and {value}.")
    return settings


def _list_parameters(context: click.Context, option: click.Parameter, wanted: bool) -> None:
    if not wanted:
        return
    from everestdb.pipeline.jobs import all_parameters

    formatter = context.make_formatter()
    rows = [(f"{name}={field.default}", field.metadata["reason"]) for name, field in all_parameters().items()]
    formatter.write_dl(rows, col_max=36)
    click.echo(formatter.getvalue(), nl=False)
    context.exit()


@click.command("build")
@click.argument("paths", metavar="FASTA...", nargs=-1, required=True, type=Path)
@click.option("-o", "--output", metavar="FILE", required=True, type=Path, help="The database to write.")
@click.option(
    "--rounds",
    type=click.IntRange(min=1),
    metavar="N",
    default=DEFAULT_ROUNDS,
    show_default=True,
    help="Rounds of clustering, modelling and searching.",
)
@click.option("--library", metavar="HMM", type=Path, help="Start from these HMMER3 models, such as Pfam-A.hmm.gz.")
@click.option(
    "--clans",
    metavar="TABLE",
    type=Path,
    help="Pfam-A.hmm.dat or a clan table: the library's hits compete within clans.",
)
@click.option("--known-domains", metavar="TABLE", type=Path, help="Or from these domains, such as InterProScan's TSV.")
@click.option("--reference", metavar="TABLE", type=Path, help="Or only train the selector on these domains.")
@click.option(
    "--analysis",
    metavar="NAME",
    default="Pfam",
    show_default=True,
    help="The member database to take from an InterProScan or protein2ipr table.",
)
@click.option(
    "--homologues",
    metavar="FASTA",
    type=Path,
    help="Outside proteins, such as UniRef50. A few relatives of each stretch are kept, as evidence only.",
)
@click.option(
    "--set",
    "settings",
    metavar="NAME=VALUE",
    multiple=True,
    callback=_settings,
    help="Change a parameter of the method. May be repeated.",
)
@click.option(
    "--parameters",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_list_parameters,
    help="List the parameters, with their defaults and reasons, and exit.",
)
@click.option("--from", "reuse", metavar="FILE", type=Path, help="Reuse the unchanged stages of an earlier build.")
@click.option("--force", is_flag=True, help="Replace an existing database, or unfinished work on other input.")
@resource_options
def command(**options: Any) -> None:
    """Find the domain families of a set of proteins.

    Each FASTA is a file, a folder or - for standard input. Aligned FASTA, A3M, GenBank, GenPept, EMBL and UniProt
    files also work, compressed or not. An interrupted build resumes when you give the same command again.

    \b
    Examples:
      everestdb build genomes/*.faa.gz -o genomes.duckdb
      everestdb build proteins.faa --library Pfam-A.hmm.gz -o proteins.duckdb
    """

    def job(listener: Listener) -> Any:
        from everestdb import pipeline

        return pipeline.build(on_event=listener, **options)

    run(job, options, _is_tiny(options))


def _is_tiny(options: dict[str, Any]) -> bool:
    if options["library"] or options["homologues"] or not all(map(os.path.isfile, options["paths"])):
        return False
    return sum(path.stat().st_size for path in options["paths"]) < TINY_BYTES
