"""everestdb scan"""

import sys
from pathlib import Path
from typing import Any

import click

from everestdb.cli.compiling import announcing_kernels
from everestdb.cli.pages import database_argument, print_table, printable
from everestdb.database.queries import Database

FORMAT_BY_SUFFIX = {".gff": "gff3", ".gff3": "gff3", ".bed": "bed"}


@click.command("scan")
@database_argument
@click.argument("proteins", nargs=-1, required=True)
@click.option("-o", "--output", metavar="PATH", help="Write here.  [default: standard output]")
@click.option("--format", type=click.Choice(["tsv", "gff3", "bed"]), help="Default: by the ending of -o, or else tsv.")
@click.option("--resolved", is_flag=True, help="Give architectures: domains trimmed so that none overlap.")
@click.option("--compete/--no-compete", default=True, help="Give each stretch to one family.  [default: compete]")
@click.option("-t", "--threads", type=click.IntRange(min=1), metavar="N", help="Cores to use.  [default: all]")
@announcing_kernels
def command(
    database: Database, proteins: tuple[str, ...], output: str | None, format: str | None, **options: Any
) -> None:
    """Find a database's families on new PROTEINS. The database is not changed.

    \b
    everestdb scan proteins.duckdb new.fasta > domains.tsv
    everestdb scan proteins.duckdb new.fasta --resolved -o domains.gff3
    """
    from everestdb.database import protein_sets  # They bring in numba.
    from everestdb.exports import bed, files, gff3, tsv
    from everestdb.scanning.families import scan

    if options["resolved"] and not options["compete"]:
        raise click.UsageError("--resolved needs the families to compete.")
    database.totals()  # A wrong database should be refused before a large input is read.
    given = protein_sets.from_files(proteins)
    for warning in given.warnings:
        click.echo(printable(warning), err=True)
    with files.output_file(output, database, inputs=given.files) as handle:
        domains = scan(database, given, **options)
        if output or format or not sys.stdout.isatty():
            writers = {"tsv": tsv.write_tsv, "gff3": gff3.write_gff3, "bed": bed.write_bed}
            writers[format or FORMAT_BY_SUFFIX.get(Path(output or "").suffix.lower(), "tsv")](domains, handle)
        elif len(domains):
            shown = domains.select("protein", "seq_start", "seq_end", "family", "bit_score", "evalue").iter_rows()
            rows = [
                [name, f"{a}-{b}", family, f"{bits:.1f}", f"{evalue:.1e}"] for name, a, b, family, bits, evalue in shown
            ]
            print_table(["protein", "part", "family", "bits", "E-value"], rows)
    n_found = domains["protein"].n_unique()
    click.echo(f"Domains: {len(domains):,}. Proteins with one: {n_found:,} of {len(given.proteins):,}.", err=True)
