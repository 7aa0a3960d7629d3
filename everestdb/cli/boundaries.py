"""everestdb boundaries"""

import sys
from collections import Counter
from typing import Any

import click

from everestdb.cli.compiling import announcing_kernels
from everestdb.cli.pages import print_table, printable
from everestdb.database.guard import refuse_to_destroy
from everestdb.inputs.known_domains import DEFAULT_ANALYSIS


@click.command("boundaries")
@click.argument("query")
@click.option("--known", metavar="FASTA", help="Proteins whose domains are known.")
@click.option("--known-domains", metavar="TABLE", help="Their domains.")
@click.option(
    "--analysis", metavar="NAME", default=DEFAULT_ANALYSIS, show_default=True, help="Which InterPro rows to use."
)
@click.option("--db", metavar="FILE", help="Use a build's domains, as far as it is sure of them.")
@click.option("--homologues", metavar="FASTA", help="More proteins for the queries' profiles; they need no domains.")
@click.option(
    "--threshold",
    type=float,
    metavar="P",
    help="The likelihood that a boundary needs.  [default: 0.4, or 0.15 with only --db]",
)
@click.option(
    "--termini/--no-termini", default=True, help="Let the ends of known proteins mark boundaries.  [default: termini]"
)
@click.option(
    "--max-identity",
    type=float,
    metavar="X",
    help="Leave out known proteins this identical to most of the query, 0 to 1. 1 leaves out identical ones only.",
)
@click.option(
    "--leave-out", type=click.Choice(["family", "clan"]), help="For a query that is itself known: ignore its relatives."
)
@click.option("-o", "--output", metavar="TSV", help="Write the calls here.")
@click.option("--fragments", metavar="TSV", help="Write the matches to known domains.")
@click.option("--curves", metavar="TSV", help="Write the likelihood at each residue.")
@click.option("--plot", metavar="SVG", help="Draw the curves and the strongest fragments.")
@click.option("--constructs", metavar="FASTA", help="Write ranked constructs for each domain.")
@click.option("-t", "--threads", type=click.IntRange(min=1), metavar="N", help="Cores to use.  [default: all]")
@announcing_kernels
def command(query: str, output: str | None, **options: Any) -> None:
    """Predict where the domains of each protein in QUERY meet, from relatives whose domains are known.

    A row is a boundary, just after `position`. A protein with none has one row, which says "one domain" or
    "no evidence". The rows come as a table on a terminal and as TSV in a pipe.

    \b
    everestdb boundaries query.fasta --db proteins.duckdb --plot curves.svg
    everestdb boundaries query.fasta --known scope.fasta --known-domains scope.tsv --constructs order.fasta
    """
    from everestdb.fiefdom.prediction import Inputs, predict  # Brings in numba.

    extras = {what: path for what in ("fragments", "curves", "plot", "constructs") if (path := options.pop(what))}
    if not extras.get("plot", ".svg").lower().endswith(".svg"):
        raise click.BadParameter("The picture is an SVG, so its name must end in .svg.", param_hint="--plot")
    inputs = Inputs.read(query, *map(options.pop, ("known", "known_domains", "db", "homologues", "analysis")))
    for warning in inputs.queries.warnings + inputs.homologues.warnings:
        click.echo(printable(warning), err=True)
    refuse_to_destroy([output or "-", *extras.values()], inputs.files)
    found = predict(inputs, **options)
    for what, path in extras.items():
        found.write(path, what)
    if output or not sys.stdout.isatty():
        found.write(output)
    else:
        print_table(
            found.calls.columns, [["" if cell is None else str(cell) for cell in row] for row in found.calls.rows()]
        )
    counts = Counter(dict(found.calls["protein", "call"].rows()).values())
    click.echo(
        f"Proteins with a boundary: {counts['boundary']:,}. One domain: {counts['one domain']:,}. "
        f"No evidence: {counts['no evidence']:,}.",
        err=True,
    )
