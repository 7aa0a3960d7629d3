"""everestdb annotate"""

import shlex
from typing import Any

import click

from everestdb.cli.compiling import announcing_kernels, say
from everestdb.cli.pages import database_argument, print_facts, printable
from everestdb.database.facts import beyond_reference
from everestdb.database.queries import Database
from everestdb.inputs.known_domains import DEFAULT_ANALYSIS, refuse_idle_analysis
from everestdb.known.genes import attach_genes
from everestdb.known.reference import annotate


@click.command("annotate")
@database_argument
@click.option("--reference", metavar="TABLE", help="Known domains, such as InterProScan's TSV.")
@click.option("--library", metavar="HMM", help="Or find them with these HMMER3 models, such as Pfam-A.hmm.gz.")
@click.option(
    "--clans", metavar="TABLE", help="Pfam-A.hmm.dat or a clan table: the library's hits compete within clans."
)
@click.option(
    "--analysis", metavar="NAME", default=DEFAULT_ANALYSIS, show_default=True, help="Which InterPro rows to use."
)
@click.option("--genes", metavar="GFF", multiple=True, help="A genome's GFF3, GTF, GenBank or EMBL; may be repeated.")
@click.option("--add", is_flag=True, help="Keep the known domains that are attached already.")
@click.option("-t", "--threads", type=click.IntRange(min=1), metavar="N", help="Cores for --library.  [default: all]")
@click.option("--memory", metavar="SIZE", help="Memory for --library, such as 2G.  [default: fits the input]")
def command(
    database: Database, reference: str | None, analysis: str, genes: tuple[str, ...], add: bool, **for_library: Any
) -> None:
    """Attach known domains, in place of any attached before or, with --add, beside them. The families do not change.

    Each family then shows its best match, and the novel_families view ranks those that have none.
    --genes gives the proteins their genes and positions.

    \b
    everestdb annotate proteins.duckdb --reference pfam.tsv
    everestdb annotate proteins.duckdb --library Pfam-A.hmm.gz
    everestdb annotate proteins.duckdb --reference second_genome.tsv --add
    everestdb annotate proteins.duckdb --genes genomic.gff.gz
    """
    refuse_idle_analysis(analysis, reference)
    for annotation in genes:  # First, because a reference may use the names that they bring.
        click.echo(printable(attach_genes(database, annotation)))
    if genes and not (reference or add or any(for_library.values())):
        return
    if reference is not None and not any(for_library.values()):
        click.echo(annotate(database, reference, analysis, add=add).summary)
    elif reference is None and for_library["library"]:
        _from_library(database, add=add, **for_library)
    else:
        raise click.UsageError("Give --reference, or else --library and its options, or --genes.")
    print_facts(beyond_reference(database.totals()))
    click.echo(f"\nNext: everestdb sql {shlex.quote(str(database.path))} 'FROM novel_families LIMIT 20'")


@announcing_kernels
def _from_library(database: Database, library: str, clans: str | None, **options: Any) -> None:
    from everestdb.library.cache import open_library
    from everestdb.scanning import library as scanning

    database.totals()  # A wrong database should be refused before a large library is read.
    click.echo(
        f"The library finds {scanning.annotate(database, open_library(library, clans, say), **options):,} domains."
    )
