"""everestdb scan"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from everestdb.cli.compiling import announcing_kernels, say
from everestdb.cli.pages import print_table, printable

if TYPE_CHECKING:
    import polars as pl

FORMAT_BY_SUFFIX = {".gff": "gff3", ".gff3": "gff3", ".bed": "bed"}


@click.command("scan")
@click.argument("families", metavar="FILE|LIBRARY")
@click.argument("proteins", nargs=-1, required=True)
@click.option("-o", "--output", metavar="PATH", help="Write here.  [default: standard output]")
@click.option("--format", type=click.Choice(["tsv", "gff3", "bed"]), help="Default: by the ending of -o, or else tsv.")
@click.option("--resolved", is_flag=True, help="Give architectures: domains trimmed so that none overlap.")
@click.option("--on-genome", is_flag=True, help="bed, gff3: positions on the contigs, across introns.")
@click.option("--compete/--no-compete", default=True, help="Give each stretch to one family.  [default: compete]")
@click.option("--with-rejected", is_flag=True, help="Also the families that you rejected.")
@click.option("--clans", metavar="TABLE", help="Pfam-A.hmm.dat or a clan table: a library's hits compete within clans.")
@click.option("-t", "--threads", type=click.IntRange(min=1), metavar="N", help="Cores to use.  [default: all]")
@click.option("--memory", metavar="SIZE", help="Memory to stay within, such as 2G.  [default: fits the input]")
@announcing_kernels
def command(
    families: str, proteins: tuple[str, ...], output: str | None, format: str | None, clans: str | None, **options: Any
) -> None:
    """Find the families of a database, or of a library of HMMER3 models, on PROTEINS. Nothing is changed.

    \b
    everestdb scan proteins.duckdb new.fasta > domains.tsv
    everestdb scan Pfam-A.hmm.gz new.fasta --clans Pfam-A.hmm.dat.gz --resolved -o domains.gff3
    everestdb scan proteins.duckdb genomic.gff genomic.fna --on-genome -o domains.bed
    """
    from everestdb.database import protein_sets  # They bring in numba.
    from everestdb.exports import bed, files, gff3, on_genome, tsv
    from everestdb.exports.drawing.looks import Looks
    from everestdb.scanning.sources import open_families, scan

    if options["resolved"] and not options["compete"]:
        raise click.UsageError("--resolved needs the families to compete.")
    is_table = not (output or format) and sys.stdout.isatty()
    format = format or FORMAT_BY_SUFFIX.get(Path(output or "").suffix.lower(), "tsv")
    if (is_on_genome := options.pop("on_genome")) and format == "tsv":
        raise click.UsageError("--on-genome needs --format bed or gff3.")
    source = open_families(families, clans, say)  # A wrong file should be refused before a large input is read.
    given = protein_sets.from_files(proteins)
    for warning in given.warnings:
        click.echo(printable(warning), err=True)
    placed = on_genome.with_places(given.genes) if is_on_genome else None
    with files.output_file(output, inputs=[str(source.path), *filter(None, [clans]), *given.files]) as handle:
        domains = scan(source, given, **options)
        if placed is not None:
            if notice := on_genome.write(format, domains, placed, handle, Looks()):
                click.echo(notice, err=True)
        elif not is_table:
            writers = {"tsv": tsv.write_tsv, "gff3": gff3.write_gff3, "bed": bed.write_bed}
            writers[format](domains, handle)
        elif len(domains):
            _show(domains)
    n_found = domains["protein"].n_unique()
    click.echo(f"Domains: {len(domains):,}. Proteins with one: {n_found:,} of {len(given.proteins):,}.", err=True)


def _show(domains: "pl.DataFrame") -> None:
    names = [column for column in ("family", "name") if column in domains.columns]
    shown = domains.select("protein", "seq_start", "seq_end", "bit_score", "evalue", *names).iter_rows()
    rows = [[protein, f"{a}-{b}", *own, f"{bits:.1f}", f"{evalue:.1e}"] for protein, a, b, bits, evalue, *own in shown]
    print_table(["protein", "part", *names, "bits", "E-value"], rows)
