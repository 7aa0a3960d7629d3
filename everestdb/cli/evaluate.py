"""everestdb evaluate"""

import json
from pathlib import Path

import click

from everestdb.cli.pages import database_argument, print_facts, print_table
from everestdb.database.guard import refuse_to_destroy
from everestdb.database.queries import Database
from everestdb.exports.evaluation_plot import write_plot
from everestdb.exports.files import output_file
from everestdb.exports.tsv import write_tsv
from everestdb.inputs.known_domains import DEFAULT_ANALYSIS, refuse_idle_analysis
from everestdb.known.diagrams import MIN_MEMBERS, N_LARGEST
from everestdb.known.evaluation import GOOD, RULES, Evaluation
from everestdb.known.reference import evaluate_families, read_reference


@click.command("evaluate")
@database_argument
@click.option("--reference", metavar="TABLE", help="Known domains. Default: those attached to the database.")
@click.option(
    "--analysis", metavar="NAME", default=DEFAULT_ANALYSIS, show_default=True, help="Which InterPro rows to use."
)
@click.option(
    "--min-members",
    type=click.IntRange(1, 10**9),
    default=MIN_MEMBERS,
    show_default=True,
    metavar="N",
    help="Leave smaller known families out of the diagrams' figures.",
)
@click.option("--fates", metavar="TSV", help="Write a row per known domain.")
@click.option("-o", "--families", metavar="TSV", help="Write a row per family.")
@click.option("--reference-families", metavar="TSV", help="Write a row per reference family.")
@click.option("--plot", metavar="SVG", help="Draw the EVEREST paper's histograms.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
def command(
    database: Database,
    reference: str | None,
    analysis: str,
    min_members: int,
    fates: str | None,
    families: str | None,
    reference_families: str | None,
    plot: str | None,
    as_json: bool,
) -> None:
    """Score the diagrams and the families against known domains. The database is not changed.

    In a diagram, a known domain is placed when it shares 70% of their union with a resolved one. Between families,
    two domains match when they share 80% of the shorter (the paper's rule) or half of their union (the strict rule).

    \b
    everestdb evaluate proteins.duckdb --reference pfam.tsv -o families.tsv --plot scores.svg
    """
    if plot and Path(plot).suffix.lower() != ".svg":
        raise click.BadParameter("The picture is an SVG, so its name must end in .svg.", param_hint="--plot")
    refuse_idle_analysis(analysis, reference)
    refuse_to_destroy([fates, families, reference_families, plot], [database, reference])
    known = read_reference(database, reference, analysis) if reference else None
    if known:
        click.echo(known.summary, err=True)
    if n_given := database.rows("given_domains")[0]["n"]:
        click.echo(f"The build was given {n_given:,} of its domains, and they count as found here.", err=True)
    evaluation = evaluate_families(database, known, min_members)
    tables = (evaluation.diagrams.known, evaluation.families, evaluation.reference_families)
    for output, table in zip((fates, families, reference_families), tables, strict=True):
        if output:
            with output_file(output, database) as handle:
                write_tsv(table, handle)
    if plot:
        with output_file(plot, database) as handle:
            write_plot(evaluation, handle)
    if as_json:
        click.echo(json.dumps(evaluation.figures))
    else:
        _print_diagrams(evaluation, min_members)
        _print_families(evaluation)


def _print_diagrams(evaluation: Evaluation, min_members: int) -> None:
    n_counted = evaluation.diagrams.known["counted"].sum()
    meanings = {
        "placed": f"of {n_counted:,} known domains, in families of {min_members} or more, have a box that fits",
        "right": "have one of the family that places most of their kind",
        "glued": "lie in a box that is too long",
        "broken": "are covered in part, or in pieces",
        "missed": "are hardly covered",
        "boxes": "of the boxes on known domains place one",
        "proteins": "of proteins with several known domains have all placed",
        "largest": f"are right, on average, in the {N_LARGEST} families with most proteins",
        "repeats": "are placed, on average, in families of repeats",
    }
    rows = [[name, f"{evaluation.figures[name]:5.1f}%", meaning] for name, meaning in meanings.items()]
    print_table(["diagrams", "", ""], rows)
    click.echo()


def _print_families(evaluation: Evaluation) -> None:
    figures = evaluation.figures
    print_facts(
        {
            "Families": f"{figures['families']:,} with {MIN_MEMBERS} or more domains",
            "Domains": f"{figures['domains']:,}, of which {figures['redundant']}% are redundant",
        }
    )
    click.echo()
    meanings = {
        "coverage": "of reference families are rebuilt well",
        "hetero_coverage": "of those found beside another family",
        "accuracy": "of families that meet the reference are good",
    }
    rows = [
        [name.replace("_", " "), *(f"{figures[f'{rule}_{name}']}%" for rule in RULES), meaning]
        for name, meaning in meanings.items()
    ]
    means = evaluation.judged_means()
    rows += [
        [
            f"mean {name}",
            *(f"{means[f'{rule}_{name}']:.2f}" for rule in RULES),
            "of those families, to their best match",
        ]
        for name in ("selectivity", "sensitivity", "score")
    ]
    print_table(["families", *RULES, ""], rows)
    click.echo(f"\nA match is good when selectivity and sensitivity both reach {GOOD}.")
