"""What each page can write to a file."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from everestdb.database.queries import Database, FamilyFilter, Row
from everestdb.database.user_sql import ask
from everestdb.errors import InputError
from everestdb.exports import export
from everestdb.exports.delimited import write_delimited
from everestdb.exports.files import output_file


@dataclass(frozen=True)
class Export:
    title: str
    file_name: str
    write: Callable[[Database, Path], object]


_FORMATS = {
    "fasta": ("Domain sequences, FASTA", ".fasta"),
    "stockholm": ("Alignment, Stockholm", ".sto"),
    "afa": ("Aligned FASTA, for a tree", ".afa"),
    "a3m": ("A3M, for a structure predictor", ".a3m"),
    "hmm": ("Model, HMMER3", ".hmm"),
    "tsv": ("Domains, TSV", ".domains.tsv"),
    "gff3": ("Domains, GFF3", ".gff3"),
    "bed": ("Domains, BED", ".bed"),
    "svg": ("Architectures, SVG", ".svg"),
    "neighbours": ("Gene neighbours, SVG", ".neighbours.svg"),
    "report": ("Report, HTML", ".html"),
    "methods": ("Methods paragraph", ".methods.txt"),
}


def of_database(database: Database) -> list[Export]:
    return _in_formats(("report", "methods", "tsv", "hmm"), database.path.stem, export)


def of_family(family: Row) -> list[Export]:
    formats = (
        "fasta",
        *(() if family["alternative"] else ("stockholm", "hmm", "afa", "a3m")),
        "tsv",
        "gff3",
        "svg",
        "neighbours",
    )
    return _in_formats(formats, family["family"], partial(export, families=[family["family"]]))


def of_protein(protein: Row) -> list[Export]:
    formats = ("tsv", "gff3", "bed", "fasta", "svg")
    return _in_formats(formats, protein["protein"], partial(export, proteins=[protein["protein"]]))


def of_list(where: FamilyFilter, sort: str, descending: bool) -> list[Export]:
    def listed(database: Database) -> list[Row]:
        if families := database.families(where, sort, descending):
            return families
        raise InputError("The list is empty.")

    def write_list(database: Database, path: Path) -> None:
        families = listed(database)
        columns = [column for column in families[0] if column != "n_matching"]
        with output_file(path, database) as handle:
            write_delimited(columns, ([_cell(family[column]) for column in columns] for family in families), handle)

    def write_contents(database: Database, format: str, path: Path) -> None:
        export(database, format, path, [family["family"] for family in listed(database)])

    contents = _in_formats(("hmm", "stockholm", "fasta", "tsv"), "families", write_contents)
    return [Export("This list, TSV", "families.tsv", write_list), *contents]


def of_query(query: str) -> list[Export]:
    def write(separator: str, database: Database, path: Path) -> None:
        with ask(database, query) as answer, output_file(path, database) as handle:
            write_delimited(answer.columns, answer.text_rows(), handle, separator)

    return [
        Export("All rows, TSV", "query.tsv", partial(write, "\t")),
        Export("All rows, CSV", "query.csv", partial(write, ",")),
    ]


def of_screen(picture: str) -> Export:
    def write(database: Database, path: Path) -> None:
        with output_file(path, database) as handle:
            handle.write(picture)

    return Export("Picture of the screen, SVG", "screen.svg", write)


def _in_formats(formats: Iterable[str], name: str, write: Callable[[Database, str, Path], object]) -> list[Export]:
    stem = re.sub(r"[^\w-]+", "_", name)  # A protein's name may hold slashes and bars.

    def offer(format: str) -> Export:
        title, ending = _FORMATS[format]
        return Export(title, stem + ending, lambda database, path: write(database, format, path))

    return [offer(format) for format in formats]


def _cell(value: object) -> str | None:
    if isinstance(value, list):
        return ",".join(value)
    return None if value is None else f"{value:.4g}" if isinstance(value, float) else str(value)
