"""everestdb protein"""

import click

from everestdb.cli.diagrams import print_tracks
from everestdb.cli.pages import database_argument, heading, print_facts, print_table, printable
from everestdb.database.facts import flagged, known_apart, remarks
from everestdb.database.queries import Database, Row
from everestdb.exports.drawing.lanes import lanes
from everestdb.exports.drawing.looks import Looks
from everestdb.exports.drawing.regions import KINDS, marks

LINE_LENGTH = 60


@click.command("protein")
@database_argument
@click.argument("name")
def command(database: Database, name: str) -> None:
    """Show one protein: its domains and other regions drawn to scale, and its sequence.

    NAME is the first word of its header, or an accession inside that. Where sources share a name, use NAME@SOURCE.

    \b
    everestdb protein proteins.duckdb P12345
    """
    with database.held():
        protein, looks = database.protein(name), Looks(database)
    length, known = protein["length"], known_apart(protein)
    click.secho(printable(protein["protein"]), bold=True)
    print_facts({"Description": protein["description"], "Source": protein["source"], "Length": f"{length:,} residues"})
    undrawn = [domain for domain in protein["domains"] if domain["resolved_start"] is None]
    tracks = {
        "resolved": [protein["resolved"] + marks(protein)],
        "overlapping": lanes([domain for domain in undrawn if not domain["rejected"]]),
        "rejected": lanes([domain for domain in undrawn if domain["rejected"]]),
        "alternative": lanes(protein["alternatives"]),
        "repeats": lanes([span | {"family": "", "name": f"unit {span['unit_length']}"} for span in protein["repeats"]]),
        "known": lanes(known),
    }
    click.echo()
    print_tracks([(kind, length, lane) for kind, kind_lanes in tracks.items() for lane in kind_lanes], looks)
    heading("Domains" if protein["domains"] else "No domains")
    if protein["domains"]:
        columns = ["start", "end", "family", "confidence", "bits", "E-value", "label"]
        print_table(columns, [_cells(domain, looks) for domain in protein["domains"]])
    if protein["regions"]:
        heading("Regions")
        regions = [[*_ends(span), KINDS[span["kind"]].words] for span in protein["regions"]]
        print_table(["start", "end", "kind"], regions)
    if known:
        heading("Known domains")
        print_table(
            ["start", "end", "family", "name"], [[*_ends(span), span["family"], span["name"]] for span in known]
        )
    heading("Sequence")
    for start in range(0, length, LINE_LENGTH):
        click.echo(f"{start + 1:>{len(str(length))}} {protein['sequence'][start : start + LINE_LENGTH]}")


def _ends(span: Row) -> list[str]:
    return [str(span["seq_start"]), str(span["seq_end"])]


def _cells(domain: Row, looks: Looks) -> list[str]:
    look, confidence = looks[domain["family"]], "" if domain["confidence"] is None else f"{domain['confidence']:.2f}"
    scores = [confidence, f"{domain['bit_score']:.1f}", f"{domain['evalue']:.1e}"]
    return [*_ends(domain), look.name_and_id, *scores, flagged(look.label, remarks(domain))]
