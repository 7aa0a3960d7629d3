"""everestdb export"""

from typing import Any

import click

from everestdb.cli.pages import database_argument
from everestdb.database.queries import VERDICTS, Database
from everestdb.exports import FORMATS, export


@click.command("export")
@database_argument
@click.argument("format", type=click.Choice(list(FORMATS)), metavar="FORMAT")
@click.argument("more_families", nargs=-1, metavar="[--family ID...]")
@click.option("-o", "--output", metavar="PATH", help="Default: standard output. A folder for site.")
@click.option("--family", "families", metavar="ID...", multiple=True, help="Only these families.")
@click.option("--novel", is_flag=True, help="Only the families that the reference does not explain.")
@click.option("--verdict", type=click.Choice(VERDICTS), help="Only the families with this verdict of yours.")
@click.option("--min-confidence", type=click.FloatRange(0, 1), metavar="P", help="Only families at least this sure.")
@click.option("--with-rejected", is_flag=True, help="Also the families that you rejected.")
@click.option("--protein", "proteins", metavar="NAME", multiple=True, help="Only this protein; may be repeated.")
@click.option("--source", metavar="NAME", help="Only the proteins of this genome or sample.")
@click.option("--resolved", is_flag=True, help="Only the domains of architectures, trimmed so that none overlap.")
@click.option("--presence", is_flag=True, help="matrix: 1 or 0 in place of counts.")
@click.option("--near-misses", is_flag=True, help="matrix: NA in place of a 0 that is not sure.")
@click.option("--on-genome", is_flag=True, help="bed, gff3: positions on the contigs, across introns.")
@click.option("--by-domain", is_flag=True, help="itol: name leaves protein/start-end, for a tree of domains.")
def command(
    database: Database,
    format: str,
    more_families: tuple[str, ...],
    output: str | None,
    families: tuple[str, ...],
    proteins: tuple[str, ...],
    **options: Any,
) -> None:
    """Write results for other tools. FORMAT is one of:

    \b
    hmm         a HMMER3 model for each family, with its gathering threshold
    stockholm   an alignment for each family
    afa         one family as aligned FASTA, for IQ-TREE; with -o FOLDER/, a file for each
    a3m         the same as A3M, for ColabFold
    fasta       the residues of each domain, named protein/start-end
    gff3, bed   domains as features on their proteins, or with --on-genome on the contigs
    tsv         a row for each domain; also parquet
    matrix      families by sources: counts or presence
    itol        architectures, as a dataset for an iTOL tree
    svg         architectures, as a picture
    neighbours  the families on the genes around each family, as a picture
    site        a folder of web pages, one for each family, that works from disk
    report      one HTML page about the whole database
    methods     a paragraph with versions, parameters, checksums and citations

    \b
    everestdb export proteins.duckdb hmm --novel -o novel.hmm
    everestdb export proteins.duckdb svg -o two.svg --family EV000001 EV000002
    everestdb export proteins.duckdb site --min-confidence 0.5 -o site
    """
    if more_families and not families:
        raise click.UsageError(f"Unexpected {more_families[0]!r}. Put -o before a file name, or --family before ids.")
    if notice := export(database, format, output, families + more_families or None, proteins or None, **options):
        click.echo(notice, err=True)
