"""everestdb search"""

import re
import sys
from typing import TYPE_CHECKING, Any

import click

from everestdb.cli.compiling import announcing_kernels
from everestdb.cli.pages import print_table, printable

if TYPE_CHECKING:
    import polars as pl

FORMATS = ("tsv", "blast", "a3m", "stockholm", "hmm")


def _region(_: click.Context, __: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if not (numbers := re.fullmatch(r"(\d{1,9})-(\d{1,9})", text)):
        raise click.BadParameter(f"{text!r} is not of the form START-END, as in 30-250.")
    return int(numbers[1]), int(numbers[2])


@click.command("search")
@click.argument("query")
@click.argument("target")
@click.option("--aligned", is_flag=True, help="QUERY is one alignment, in A3M or aligned FASTA.")
@click.option("-n", "--iterations", default=5, show_default=True, metavar="N", help="Fewer if nothing new joins.")
@click.option("--inclusion", default=0.002, show_default=True, metavar="E", help="The E-value that a hit needs.")
@click.option("--region", metavar="START-END", callback=_region, help="Search with this part of each query.")
@click.option("--guard/--no-guard", default=True, help="Keep alignments from over-extending.  [default: guard]")
@click.option(
    "-o",
    "--output",
    "outputs",
    metavar="PATH",
    multiple=True,
    help="Write here; may be repeated. {query} in the path makes a file for each query.",
)
@click.option(
    "--format", type=click.Choice(FORMATS), help="Default: by the ending of -o (.m8 .a3m .sto .hmm), or else tsv."
)
@click.option("-t", "--threads", type=click.IntRange(min=1), metavar="N", help="Cores to use.  [default: all]")
@announcing_kernels
def command(
    query: str, target: str, aligned: bool, outputs: tuple[str, ...], format: str | None, **options: Any
) -> None:
    """Find the homologues of each protein or family in QUERY, by iterative profile search that does not drift.

    QUERY holds sequences, Stockholm alignments or HMMs. TARGET is a sequence file, a folder of them, or a database.
    The hits come as a table on a terminal and as TSV in a pipe.

    \b
    everestdb search query.fasta proteins.fasta > hits.tsv
    everestdb search query.fasta proteins.duckdb --region 30-250 -o hits.a3m -o hits.hmm
    everestdb search family.sto proteins.fasta -o grown.sto
    """
    from everestdb.database import protein_sets  # They bring in numba.
    from everestdb.homologues import searching, starts

    queries, targets = starts.read_starts(query, aligned), protein_sets.from_either(target)
    for warning in queries.warnings + targets.warnings:
        click.echo(printable(warning), err=True)
    searching.check_outputs(outputs or [None], format, queries.by_name, queries.files + targets.files)
    found = searching.search(queries, targets, **options)
    if outputs or format or not sys.stdout.isatty():
        for path in outputs or [None]:
            found.write(path, format)
    elif len(found.hits):
        _print_hits(found.hits)
    n_found = found.hits["query"].n_unique()
    click.echo(f"Hits: {len(found.hits):,}. Queries with a hit: {n_found:,} of {len(queries.by_name):,}.", err=True)


def _print_hits(hits: "pl.DataFrame") -> None:
    rows = []
    for hit in hits.iter_rows(named=True):
        before, after = hit["seq_start"] - hit["unguarded_start"], hit["unguarded_end"] - hit["seq_end"]
        rows.append(
            [
                *(hit["query"], f"{hit['query_start']}-{hit['query_end']}"),
                *(hit["protein"], f"{hit['seq_start']}-{hit['seq_end']}"),
                *(f"{hit['bit_score']:.1f}", f"{hit['evalue']:.1e}", str(hit["round"])),
                ", ".join(f"{count} {side}" for count, side in ((before, "before"), (after, "after")) if count),
            ]
        )
    print_table(["query", "part", "protein", "part", "bits", "E-value", "round", "held back"], rows)
