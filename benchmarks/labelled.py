"""Proteins with known domains: NAME.fasta.gz and NAME.domains.tsv.gz in the data folder."""

from collections.abc import Iterable
from pathlib import Path

import polars as pl

from everestdb.inputs.proteins import read_proteins


def read_sequences(data: Path, name: str) -> dict[str, str]:
    return dict(read_proteins(data / f"{name}.fasta.gz").proteins["protein", "residues"].iter_rows())


def read_domains(data: Path, name: str) -> pl.DataFrame:
    """protein, start, end, family and clan. A family that has no clan is its own."""
    table = pl.read_csv(data / f"{name}.domains.tsv.gz", separator="\t", quote_char=None, infer_schema=False)
    return table.select("protein", pl.col("start", "end").cast(int), "family", clan=pl.coalesce("clan", "family"))


def write_fasta(sequences: Iterable[tuple[str, str]], path: Path) -> Path:
    path.write_text("".join(f">{name}\n{residues}\n" for name, residues in sequences))
    return path
