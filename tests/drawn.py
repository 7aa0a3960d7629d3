"""Databases of real sequences on which the families are drawn by hand, so that no test waits for a build's luck."""

from functools import cache

import polars as pl

from everestdb.database import store
from everestdb.inputs.proteins import read_proteins
from everestdb.known.reference import summarise_again


@cache
def long_sequences(fasta):
    return [text for text in read_proteins(fasta).proteins["residues"].unique(maintain_order=True) if len(text) > 400]


def draw(path, sequences, proteins, families, release=1):
    """`proteins` maps (source, release) to numbers of `sequences`; protein p7 has the eighth.

    `families` maps an id to its (number, start, end) spans. Returns the open connection.
    """
    records = pl.DataFrame(
        [(added, source, f"p{n}", "", n) for (source, added), numbers in proteins.items() for n in numbers],
        ["release", "source", "protein", "description", "sequence_id"],
        orient="row",
    )
    residues = pl.lit(pl.Series(sequences)).gather(pl.col("sequence_id"))
    stored = records.group_by("sequence_id").agg(pl.col("release").min()).with_columns(residues=residues)
    spans = pl.DataFrame(
        [(family, *span) for family, own in families.items() for span in own],
        {"family": str, "sequence_id": int, "seq_start": int, "seq_end": int},
        orient="row",
    )
    is_main = pl.col("family").str.starts_with("EV")
    tables = {
        "releases": pl.DataFrame({"release": range(1, release + 1), "command": "build", "parameters": "{}"}),
        "protein_records": records,
        "sequences": stored.with_columns(length=pl.col("residues").str.len_bytes()),
        "domain_records": spans.filter(is_main).with_columns(resolved_start="seq_start", resolved_end="seq_end"),
        "alternative_records": spans.filter(~is_main),
        "family_records": spans.filter(is_main).select("family").unique().with_columns(confidence=0.5),
    }
    connection = store.create(path)
    for table, rows in tables.items():
        store.replace_rows(connection, table, _filled(connection, table, rows))
    connection.execute("UPDATE releases SET finished_at = started_at")
    summarise_again(connection)
    return connection


def _filled(connection, table, rows):
    """Any value will do for the columns that a table needs and the rows lack."""
    values = {"VARCHAR": "", "VARCHAR[]": [], "TIMESTAMP": "2020-01-01", "BLOB": b""}
    needed = connection.execute(f"SELECT column_name, column_type FROM (DESCRIBE {table}) WHERE \"null\" = 'NO'")
    return rows.with_columns(
        pl.lit(values.get(kind, 1)).alias(column) for column, kind in needed.fetchall() if column not in rows.columns
    )


def on(numbers, start, end):
    return [(number, start, end) for number in numbers]


def write_table(path, known):
    """`known` maps a known family to its spans."""
    rows = (f"p{number}\t{start}\t{end}\t{family}\n" for family, spans in known.items() for number, start, end in spans)
    path.write_text("protein\tstart\tend\tfamily\n" + "".join(rows))
    return path
