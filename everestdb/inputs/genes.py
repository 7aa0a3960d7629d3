"""What is known of a protein's gene, in one shape for every format, and how it is matched to proteins."""

from typing import NamedTuple

import polars as pl

from everestdb.inputs.names import ACCESSION


class Gene(NamedTuple):
    """A protein at one locus. None is for what the input does not say."""

    protein: str
    gene: str | None
    contig: str | None
    starts: list[int] | None  # The coding stretches in the order that they are read, with the stop codon.
    ends: list[int] | None
    strands: list[str] | None
    phase: int | None  # Bases before the first residue's codon. Below 0 where that codon lacks its first bases.
    partial_start: bool | None
    partial_end: bool | None
    other_names: list[str] | None


GENES = pl.Schema(
    {
        **dict.fromkeys(["protein", "gene", "contig"], pl.String()),
        **dict.fromkeys(["starts", "ends"], pl.List(pl.Int64)),
        "strands": pl.List(pl.String),
        "phase": pl.Int32(),
        **dict.fromkeys(["partial_start", "partial_end"], pl.Boolean()),
        "other_names": pl.List(pl.String),
    }
)


def gene_frame(rows: pl.DataFrame) -> pl.DataFrame:
    """With exactly the columns of GENES."""
    return pl.concat([GENES.to_frame(), rows], how="diagonal_relaxed").select(GENES.names()).cast(GENES)


def n_codons() -> pl.Expr:
    n_bases = pl.col("ends").list.sum() - pl.col("starts").list.sum() + pl.col("starts").list.len()
    return (n_bases - pl.col("phase")) // 3


def fitting(genes: pl.DataFrame, proteins: pl.DataFrame) -> pl.DataFrame:
    """The genes that have the name and the length of one of `proteins`, under that protein's name."""
    name, key = pl.col("protein"), pl.col("key")
    unversioned = key.str.replace(r"^(ENS\w+|[A-Z]{2}_\d+)\.\d+$", "$1")
    offered = (
        genes.with_row_index("row")
        .select("row", key=pl.concat_list(name, pl.col("other_names").fill_null([])))
        .explode("key")
        .select("row", unversioned, rank=pl.int_range(pl.len()).over("row"))
    )
    wanted = (
        proteins.select(
            name,
            length=pl.col("residues").str.len_bytes().cast(pl.Int64),
            first_residue=pl.col("residues").str.head(1),
            key=pl.concat_list(name, name.str.extract(ACCESSION), name.str.extract(r"^(ENS[^|]+)\|")),
        )
        .explode("key")
        .with_columns(unversioned)
    )
    # Ensembl writes X for a first codon that is incomplete.
    phase = pl.col("phase") - 3 * ((pl.col("phase") > 0) & (pl.col("first_residue") == "X"))
    found = (
        wanted.join(offered, "key")
        .join(genes.rename({"protein": "own_name"}).with_row_index("row"), "row")
        .with_columns(phase)
        .filter(((n_codons() - pl.col("length")).abs() <= 1).fill_null(True))
        .filter(pl.col("rank") == pl.col("rank").min().over("protein"))
        .sort("row", "protein")
        .unique(["protein", "gene", "contig"], keep="first", maintain_order=True)
        .with_columns(other_names=pl.concat_list("own_name", pl.col("other_names").fill_null([])))
    )
    # Most annotations mark no partial gene, but it lacks a start codon, or room for the stop that the others have.
    has_stop = n_codons() > pl.col("length")
    return gene_frame(
        found.with_columns(
            pl.col("partial_start").fill_null((pl.col("phase") != 0) | (pl.col("first_residue") != "M")),
            pl.col("partial_end").fill_null(~has_stop & (has_stop.mean() > 0.5)),
            other_names=pl.col("other_names").list.set_difference(pl.concat_list(name)).list.sort(),
        )
    )
