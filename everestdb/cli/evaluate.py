"""everestdb evaluate"""

import json
from pathlib import Path

import click

from everestdb.cli.pages import database_argument, print_facts, print_table
from everestdb.database.queries import Database
from everestdb.exports.evaluation_plot import write_plot
from everestdb.exports.files import output_file, refuse_to_overwrite
from everestdb.exports.tsv import write_tsv
from everestdb.inputs.known_domains import DEFAULT_ANALYSIS
from everestdb.known.evaluation import GOOD, MIN_MEMBERS, RULES, Evaluation
from everestdb.known.reference import evaluate_families, read_reference


@click.command("evaluate")
@database_argument
@click.option("--reference", metavar="TABLE", help="Known domains. Default: those attached to the database.")
@click.option(
    "--analysis", metavar="NAME", default=DEFAULT_ANALYSIS, show_default=True, help="Which InterPro rows to use."
)
@click.option("-o", "--families", metavar="TSV", help="Write a row per family.")
@click.option("--reference-families", metavar="TSV", help="Write a row per reference family.")
@click.option("--plot", metavar="SVG", help="Draw the EVEREST paper's histograms.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
def command(
    database: Database,
    reference: str | None,
    analysis: str,
    families: str | None,
    reference_families: str | None,
    plot: str | None,
    as_json: bool,
) -> None:
    """Score the families against known domains. The database is not changed.

    By the paper's rule, two domains match when they share 80% of the shorter. By the strict rule, they must share
    half of their union.

    \b
    everestdb evaluate proteins.duckdb --reference pfam.tsv -o families.tsv --plot scores.svg
    """
    if plot and Path(plot).suffix.lower() != ".svg":
        raise click.BadParameter("The picture is an SVG, so its name must end in .svg.", param_hint="--plot")
    for output in (families, reference_families, plot):
        refuse_to_overwrite(output, reference)
    known = read_reference(database, reference, analysis) if reference else None
    if known:
        click.echo(known.summary, err=True)
    evaluation = evaluate_families(database, known)
    for output, table in ((families, evaluation.families), (reference_families, evaluation.reference_families)):
        if output:
            with output_file(output, database) as handle:
                write_tsv(table, handle)
    if plot:
        with output_file(plot, database) as handle:
            write_plot(evaluation, handle)
    if as_json:
        click.echo(json.dumps(evaluation.figures))
    else:
        _print_figures(evaluation)


def _print_figures(evaluation: Evaluation) -> None:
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
    print_table(["", *RULES, ""], rows)
    click.echo(f"\nA match is good when selectivity and sensitivity both reach {GOOD}.")
