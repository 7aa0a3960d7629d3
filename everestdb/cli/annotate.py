"""everestdb annotate"""

import shlex

import click

from everestdb.cli.pages import database_argument, print_facts
from everestdb.database.facts import beyond_reference
from everestdb.database.queries import Database
from everestdb.inputs.known_domains import DEFAULT_ANALYSIS
from everestdb.known.reference import annotate


@click.command("annotate")
@database_argument
@click.option("--reference", metavar="TABLE", required=True, help="Known domains, such as InterProScan's TSV.")
@click.option(
    "--analysis", metavar="NAME", default=DEFAULT_ANALYSIS, show_default=True, help="Which InterPro rows to use."
)
@click.option("--add", is_flag=True, help="Keep the known domains that are attached already.")
def command(database: Database, reference: str, analysis: str, add: bool) -> None:
    """Attach known domains, in place of any attached before or, with --add, beside them. The families do not change.

    Each family then shows its best match, and the novel_families view ranks those that have none.

    \b
    everestdb annotate proteins.duckdb --reference pfam.tsv
    everestdb annotate proteins.duckdb --reference second_genome.tsv --add
    """
    click.echo(annotate(database, reference, analysis, add=add).summary)
    print_facts(beyond_reference(database.totals()))
    click.echo(f"\nNext: everestdb sql {shlex.quote(str(database.path))} 'FROM novel_families LIMIT 20'")
