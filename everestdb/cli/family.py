"""everestdb family"""

import textwrap

import click

from everestdb.cli.diagrams import print_tracks
from everestdb.cli.pages import database_argument, heading, page_width, print_facts, print_table, printable, shortened
from everestdb.database.alignment import match_columns
from everestdb.database.facts import about_family, gene_place, given_name, is_given, link_evidence
from everestdb.database.queries import Database, Row
from everestdb.exports.drawing.looks import Looks
from everestdb.exports.drawing.regions import marks
from everestdb.exports.text import domain_name, title

N_ARCHITECTURES = 8
N_LINKS = 12


@click.command("family")
@database_argument
@click.argument("key", metavar="ID")
@click.option(
    "-n",
    "--members",
    "limit",
    type=click.IntRange(0, 10**9),
    default=15,
    metavar="N",
    help="Members to draw. Default: 15. 0 draws all.",
)
@click.option("--alignment", is_flag=True, help="Show their alignment too, without insertions.")
def command(database: Database, key: str, limit: int, alignment: bool) -> None:
    """Show one family: its members, architectures, links and gene neighbours.

    ID is a family's id, your name for it, the accession or name of a known family, or PROTEIN/RESIDUE.

    \b
    everestdb family proteins.duckdb EV000042
    everestdb family proteins.duckdb PF00069 --alignment
    everestdb family proteins.duckdb P04637/200
    """
    with database.held():
        family = database.family(key)
        id = family["family"]
        origin, members = database.origin(id), database.members(id, limit or None)
        history = database.history(id)
        architectures, links = database.architectures(id), database.links(id)
        rows = database.alignment(id, limit or None) if alignment else []
        looks, neighbours = Looks(database), database.rows("gene_neighbours", family=id)
    click.secho(printable(f"{id}  {title(family)}"), bold=True)
    print_facts(_facts(family, origin, history))
    heading(f"Members ({len(members):,} of {family['n_domains']:,})")
    print_tracks([(domain_name(row), row["protein_length"], _in_context(row, id)) for row in members], looks, id)
    if architectures:
        _print_architectures(architectures, looks, id)
    if links:
        _print_links(links, looks)
    if neighbours:
        _print_neighbours(neighbours, looks)
    if rows:
        heading("Alignment")
        _print_alignment(family["consensus"], rows)
    elif family["consensus"]:
        heading("Consensus")
        click.echo(textwrap.fill(family["consensus"], 60))


def _facts(family: Row, origin: Row | None, history: list[Row]) -> dict[str, str]:
    label = {"Label": family["label"] if given_name(family) else ""}
    facts = label | about_family(family) | {"Note": family["note"]}
    if origin and not is_given(family):
        facts["Origin"] = f"cluster {origin['cluster_id']} of round {origin['round']}"
    return facts | {"Edits": "; ".join(event["detail"] for event in history if event["event"] == "edited")}


def _in_context(member: Row, family: str) -> list[Row]:
    """The member itself, resolved or not, over the regions and the other domains of its protein."""
    start, end = member["seq_start"], member["seq_end"]
    others = [span for span in member["resolved"] if not start <= span["seq_start"] <= span["seq_end"] <= end]
    itself = {"seq_start": start, "seq_end": end, "family": family, "confidence": member["confidence"]}
    return [*marks(member), *others, itself]


def _print_architectures(architectures: list[Row], looks: Looks, family: str) -> None:
    shown = architectures[:N_ARCHITECTURES]
    heading(f"Architectures ({len(shown)} of {len(architectures):,}): how many proteins, and an example")
    width = len(str(shown[0]["n_proteins"]))
    tracks = [
        (f"{row['n_proteins']:>{width}} {row['protein']}", row["protein_length"], row["resolved"] + marks(row))
        for row in shown
    ]
    print_tracks(tracks, looks, family)


def _print_links(links: list[Row], looks: Looks) -> None:
    shown = ((row, looks[row["other_family"]]) for row in links[:N_LINKS])
    rows = [[row["link"], look.name_and_id, link_evidence(row), look.label] for row, look in shown]
    heading(f"Links ({len(rows)} of {len(links):,})")
    print_table(["link", "family", "evidence", "label"], rows)


def _print_neighbours(neighbours: list[Row], looks: Looks) -> None:
    def cells(row: Row) -> list[str]:
        look, counts = looks[row["neighbour"]], (f"{row['n_sources']:,}", f"{row['share']:.0%}", f"{row['n_genes']:,}")
        return [gene_place(row), look.name_and_id, *counts, look.label]

    shown = sorted(neighbours[:N_LINKS], key=lambda row: row["median_offset"])
    heading(f"Gene neighbours ({len(shown)} of {len(neighbours):,}): its own gene points →")
    print_table(["gene", "family", "sources", "share", "genes", "label"], list(map(cells, shown)))


def _print_alignment(consensus: str, rows: list[Row]) -> None:
    lines = [("consensus", consensus), *((domain_name(row), match_columns(row["aligned"])) for row in rows)]
    name_width = min(page_width() // 2, max(len(name) for name, _ in lines))
    block = max(10, page_width() - name_width - 2)
    for start in range(0, len(consensus), block):
        if start:
            click.echo()
        for name, residues in lines:
            click.echo(f"{shortened(printable(name), name_width):<{name_width}}  {residues[start : start + block]}")
