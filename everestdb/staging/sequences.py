"""The sequences that the stages work on. They are shared, so copy before changing them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from everestdb.kernels.alphabet import UNKNOWN, Sequences, encode
from everestdb.kernels.complexity import masked
from everestdb.staging.contract import Step

# What `working` and `genes` read.
WORKING_TABLES = (
    "sequences",
    "representatives",
    "sequence_genes",
    "fragment_records",
    "domain_records",
    "known_records",
)


class Working(NamedTuple):
    """The representatives, with low complexity and any existing family's domains masked.

    Every other sequence is there with no residues, so that ids are indices.
    """

    sequences: Sequences
    copies: np.ndarray  # The genes that each stands for, not counting fragments and exact copies.
    is_new: np.ndarray


@dataclass(frozen=True)
class Genes:
    """By sequence id, for every sequence."""

    ids: np.ndarray  # Isoforms have the same, and are one piece of evidence.

    def count(self, domains: pl.DataFrame, by: str) -> pl.DataFrame:
        """`by` and `len`: each group's domains, taking from each gene the isoform that has the most."""
        each = domains.group_by(by, "sequence_id").len()
        each = each.with_columns(gene_id=self.ids[each["sequence_id"].to_numpy()])
        return each.group_by(by, "gene_id").agg(pl.max("len")).group_by(by).agg(pl.sum("len")).sort(by)


def working(step: Step) -> Working:
    return step.once(_read_working)


def genes(step: Step) -> Genes:
    return step.once(_read_genes)


def all_sequences(step: Step) -> Sequences:
    return encode(step.read("all_sequences")["residues"])


def all_masked(step: Step) -> Sequences:
    return masked(step.read("all_sequences")["residues"])


def on_own_proteins(members: pl.DataFrame, own: pl.DataFrame, family: str = "family") -> pl.DataFrame:
    """Without the families that lie only on outside homologues. `own` has the ids of the other sequences."""
    is_own = pl.col("sequence_id").is_in(own["sequence_id"].implode())
    return members.filter(is_own.any().over(family))


def search_space(step: Step) -> int:
    return step.read("search_space").item()


def beyond_chance(sequences: Sequences) -> float:
    """The strength of an alignment that the whole comparison would give by chance once in a hundred times."""
    return float(np.log2(100 * len(sequences.starts)))


def _read_working(step: Step) -> Working:
    rows = step.read("working_sequences")
    sequences = masked(rows["residues"])
    for start, stop in zip(*sequences.spans(step.read("explained")), strict=True):
        sequences.residues[start:stop] = UNKNOWN
    return Working(sequences, rows["copies"].to_numpy(writable=True), (rows["release"] == step.release).to_numpy())


def _read_genes(step: Step) -> Genes:
    return Genes(step.read("sequence_genes")["gene_id"].to_numpy())
