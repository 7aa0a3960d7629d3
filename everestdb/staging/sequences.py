"""The sequences that the stages work on. They are shared, so copy before changing them."""

from typing import NamedTuple

import numpy as np

from everestdb.kernels.alphabet import UNKNOWN, Sequences, encode
from everestdb.kernels.complexity import mask_low_complexity, masked
from everestdb.staging.contract import Step

WORKING_TABLES = ("sequences", "representatives", "domain_records")  # What `working` reads.


class Working(NamedTuple):
    """The representatives, with low complexity and any existing family's domains masked.

    Every other sequence is there with no residues, so that ids are indices.
    """

    sequences: Sequences
    copies: np.ndarray
    is_new: np.ndarray


def working(step: Step) -> Working:
    return step.once(_read_working)


def all_sequences(step: Step) -> Sequences:
    return step.once(_read_all)


def all_masked(step: Step) -> Sequences:
    sequences = all_sequences(step)
    mask_low_complexity(residues := sequences.residues.copy())
    return sequences._replace(residues=residues)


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


def _read_all(step: Step) -> Sequences:
    return encode(step.read("all_sequences")["residues"])
