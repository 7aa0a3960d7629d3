"""everestdb family"""

import textwrap

import click

from everestdb.cli.diagrams import print_tracks
from everestdb.cli.pages import database_argument, heading, page_width, print_facts, print_table, printable, shortened
from everestdb.database.alignment import match_columns
from everestdb.database.facts import best_match
from everestdb.database.queries import Database, Row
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
    """Show one family: its members, architectures and links.

    ID is a family's id, your name for it, or the accession or name of a known family.

    \b
    everestdb family proteins.duckdb EV000042
    everestdb family proteins.duckdb PF00069 --alignment
    """
    with database.connection():
        family = database.family(key)
        id = family["family"]
        origin, members = database.origin(id), database.members(id, limit or None)
        architectures, links = database.architectures(id), database.links(id)
        rows = database.alignment(id, limit or None) if alignment else []
    click.secho(printable(f"{id}  {title(family)}"), bold=True)
    print_facts(_facts(family, origin))
    heading(f"Members ({len(members):,} of {family['n_domains']:,})")
    print_tracks([(domain_name(member), member["protein_length"], _in_context(member, id)) for member in members], id)
    if architectures:
        shown = architectures[:N_ARCHITECTURES]
        heading(f"Architectures ({len(shown)} of {len(architectures):,}): how many proteins, and an example")
        width = len(str(shown[0]["n_proteins"]))
        captions = (f"{row['n_proteins']:>{width}} {row['protein']}" for row in shown)
        print_tracks(
            [(text, row["protein_length"], row["resolved"]) for text, row in zip(captions, shown, strict=True)], id
        )
    if links:
        heading(f"Links ({len(links[:N_LINKS])} of {len(links):,})")
        print_table(
            ["link", "family", "sequences", "label"],
            [[row["link"], row["other_family"], f"{row['n_sequences']:,}", row["label"]] for row in links[:N_LINKS]],
        )
    if rows:
        heading("Alignment")
        _print_alignment(family["consensus"], rows)
    elif family["consensus"]:
        heading("Consensus")
        click.echo(textwrap.fill(family["consensus"], 60))


def _facts(family: Row, origin: Row | None) -> dict[str, str]:
    return {
        "Label": family["label"] if family["name"] else "",
        "Level": "alternative: another way to cut or group a linked family" if family["alternative"] else "",
        "Domains": f"{family['n_domains']:,}",
        "Proteins": f"{family['n_proteins']:,} ({family['n_sequences']:,} distinct)",
        "Sources": f"{family['n_sources']:,}",
        "Length": f"{family['median_length']:,} residues (median)",
        "Confidence": f"{family['confidence']:.2f}",
        "Flags": ", ".join(family["flags"]),
        "Best match": best_match(family),
        "Origin": f"cluster {origin['cluster_id']} of round {origin['round']}; voting models: {len(origin['models'])}"
        if origin
        else "",
        "Verdict": family["verdict"],
        "Note": family["note"],
    }


def _in_context(member: Row, family: str) -> list[Row]:
    """The member itself, resolved or not, over the other domains of its protein."""
    start, end = member["seq_start"], member["seq_end"]
    others = [span for span in member["resolved"] if not start <= span["seq_start"] <= span["seq_end"] <= end]
    return [*others, {"seq_start": start, "seq_end": end, "family": family}]


def _print_alignment(consensus: str, rows: list[Row]) -> None:
    lines = [("consensus", consensus), *((domain_name(row), match_columns(row["aligned"])) for row in rows)]
    name_width = min(page_width() // 2, max(len(name) for name, _ in lines))
    block = max(10, page_width() - name_width - 2)
    for start in range(0, len(consensus), block):
        if start:
            click.echo()
        for name, residues in lines:
            click.echo(f"{shortened(printable(name), name_width):<{name_width}}  {residues[start : start + block]}")
