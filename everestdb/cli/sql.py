"""everestdb sql"""

import itertools
import sys
from pathlib import Path
from typing import IO, Any

import click

from everestdb.cli.pages import database_argument, print_table
from everestdb.database.guard import refuse_to_destroy
from everestdb.database.queries import Database
from everestdb.database.user_sql import Answer, ask
from everestdb.errors import InputError
from everestdb.exports.delimited import write_delimited
from everestdb.exports.files import output_file

FORMATS = ("table", "tsv", "csv", "json", "parquet")
TABLE_PAGE_ROWS = 1000  # Columns are aligned this many rows at a time, so that a table streams too.


@click.command("sql")
@database_argument
@click.argument("query", required=False)
@click.option("-f", "--file", "query_file", metavar="PATH", help="Read the query from a file.")
@click.option(
    "--format",
    type=click.Choice(FORMATS),
    help="Default: by the ending of -o; otherwise a table on a terminal and tsv in a pipe.",
)
@click.option("-o", "--output", metavar="PATH", help="Write to a file.")
@click.option("--table", "tables", metavar="NAME=FILE", multiple=True, help="Query a CSV, TSV or Parquet file too.")
@click.option("--verbatim", is_flag=True, help="In tsv and csv, put no ' before text that a spreadsheet would run.")
def command(
    database: Database,
    query: str | None,
    query_file: str | None,
    format: str | None,
    output: str | None,
    tables: tuple[str, ...],
    verbatim: bool,
) -> None:
    """Ask a database anything, read-only. Without QUERY or --file, the query is read from standard input.

    \b
    everestdb sql proteins.duckdb "SELECT * FROM families ORDER BY n_domains DESC LIMIT 10"
    everestdb sql proteins.duckdb --table mine=mine.csv "FROM domains JOIN mine USING (protein)" -o joined.csv
    """
    files = dict(map(_named_file, tables))
    refuse_to_destroy([output], [database, query_file, *files.values()])
    format = format or _default_format(output)
    with (
        ask(database, _query_text(query, query_file), files) as answer,
        output_file(output, database, binary=format == "parquet") as handle,
    ):
        if format == "table":
            _write_table(answer, handle)
        elif format == "json":
            _write_json(answer, handle)
        elif format == "parquet":
            _write_parquet(answer, handle)
        else:
            write_delimited(answer.columns, answer.text_rows(), handle, "," if format == "csv" else "\t", verbatim)


def _named_file(option: str) -> tuple[str, str]:
    name, _, path = option.partition("=")
    if not (name.isidentifier() and path):
        raise click.BadParameter(f"{option!r} is not of the form NAME=FILE, as in mine=mine.csv.", param_hint="--table")
    return name, path


def _default_format(output: str | None) -> str:
    if output is None:
        return "table" if sys.stdout.isatty() else "tsv"
    ending = Path(output).suffix.lower().lstrip(".")
    return ending if ending in FORMATS else "tsv"


def _query_text(query: str | None, query_file: str | None) -> str:
    if query is not None and query_file is not None:
        raise click.UsageError("Give QUERY or --file, not both.")
    if query is not None and query != "-":
        return query
    if query is None and query_file is None and sys.stdin.isatty():
        raise click.UsageError("Give a query, as in: everestdb sql FILE 'SELECT * FROM families'")
    try:
        with click.open_file(query_file or "-", encoding="utf-8-sig") as file:
            return str(file.read())
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"The query cannot be read: {error}") from error


def _write_table(answer: Answer, handle: IO[str]) -> None:
    inexact = [str(kind) in ("FLOAT", "DOUBLE") for kind in answer.relation.types]
    rows = (
        [f"{float(cell):.6g}" if cell and rounded else cell for cell, rounded in zip(row, inexact, strict=True)]
        for row in answer.text_rows()
    )
    print_table(answer.columns, list(itertools.islice(rows, TABLE_PAGE_ROWS)), handle)
    while page := list(itertools.islice(rows, TABLE_PAGE_ROWS)):
        print_table(answer.columns, page, handle)


def _write_json(answer: Answer, handle: IO[str]) -> None:
    rows = answer.json_rows()
    handle.write(f"[{next(rows, '')}")
    handle.writelines(f",\n{row}" for row in rows)
    handle.write("]\n")


def _write_parquet(answer: Answer, handle: IO[Any]) -> None:
    from pyarrow.parquet import ParquetWriter

    batches = answer.relation.to_arrow_reader()
    with ParquetWriter(handle, batches.schema, compression="zstd") as writer:
        for batch in batches:
            writer.write_batch(batch)
