"""everestdb protein"""

import click

from everestdb.cli.diagrams import print_tracks
from everestdb.cli.pages import database_argument, heading, print_facts, print_table, printable
from everestdb.database.queries import Database, Row
from everestdb.exports.drawing.lanes import lanes

LINE_LENGTH = 60


@click.command("protein")
@database_argument
@click.argument("name")
def command(database: Database, name: str) -> None:
    """Show one protein: its domains drawn to scale, and its sequence.

    NAME is the first word of its header, or an accession inside that. Where sources share a name, use NAME@SOURCE.

    \b
    everestdb protein proteins.duckdb P12345
    """
    protein = database.protein(name)
    length = protein["length"]
    click.secho(printable(protein["protein"]), bold=True)
    print_facts({"Description": protein["description"], "Source": protein["source"], "Length": f"{length:,} residues"})
    tracks = {
        "resolved": lanes(protein["resolved"]) or [[]],
        "overlapping": lanes([domain for domain in protein["domains"] if domain["resolved_start"] is None]),
        "alternative": lanes(protein["alternatives"]),
        "repeats": lanes([span | {"family": f"unit {span['unit_length']}"} for span in protein["repeats"]]),
        "known": lanes(protein["known"]),
    }
    click.echo()
    print_tracks([(kind, length, lane) for kind, kind_lanes in tracks.items() for lane in kind_lanes])
    heading("Domains" if protein["domains"] else "No domains")
    if protein["domains"]:
        print_table(["start", "end", "family", "bits", "E-value", "label"], list(map(_cells, protein["domains"])))
    if protein["known"]:
        heading("Known domains")
        print_table(
            ["start", "end", "family", "name"],
            [[str(span["seq_start"]), str(span["seq_end"]), span["family"], span["name"]] for span in protein["known"]],
        )
    heading("Sequence")
    for start in range(0, length, LINE_LENGTH):
        click.echo(f"{start + 1:>{len(str(length))}} {protein['sequence'][start : start + LINE_LENGTH]}")


def _cells(domain: Row) -> list[str]:
    position = [str(domain["seq_start"]), str(domain["seq_end"])]
    return [*position, domain["family"], f"{domain['bit_score']:.1f}", f"{domain['evalue']:.1e}", domain["label"]]
