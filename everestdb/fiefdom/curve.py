"""The last steps of FIEFDom (Bondugula, Lee and Wallqvist 2009): the fuzzy mean of the fragments, and its peaks.

A place p lies between residues p and p + 1, counting from 1.
"""

from typing import NamedTuple

import numpy as np
import polars as pl

RADIUS = 20  # Residues on either side of a boundary that belong to it.
SEPARATION = 30
THRESHOLD = 0.5  # A majority of the weight.
# The weight of a vote for no boundary that is cast everywhere. One fragment needs an E-value of 0.001 to match it.
DOUBT = 3.0
MIN_COVERED = 0.7  # The share of a protein that known domains must explain before it is called one domain.
MIN_UNCERTAINTY = 5

# Like the paper's, a fragment's weight grows as its E-value falls. Unlike it, a close relative outweighs a remote one.
WEIGHT = (-pl.col("evalue").log10()).clip(0, 300)

_SMOOTHING = np.ones(5) / 5


class Curve(NamedTuple):
    """At each place from 0 to the protein's length."""

    likelihood: np.ndarray
    evidence: np.ndarray  # The total weight of the fragments there.


class Call(NamedTuple):
    position: int | None
    confidence: float | None
    call: str
    uncertainty: int | None = None
    n_fragments: int = 0


class Edge(NamedTuple):
    place: int
    uncertainty: int


def fuzzy_mean(fragments: pl.DataFrame, length: int) -> Curve:
    """sum(w * B) / (sum(w) + DOUBT), smoothed. B is 1 at a fragment's boundary, a half at RADIUS and 0 beyond."""
    votes, evidence = np.zeros(length + 1), np.zeros(length + 1)
    for first, last, weight, *cuts in fragments.select("first", "last", "weight", "cut_before", "cut_after").rows():
        covered = np.zeros(length + 1, np.bool_)
        covered[first : last + 1] = True
        membership = np.zeros(length + 1)
        for cut in filter(None, cuts):
            near = np.arange(max(0, cut - RADIUS), min(length, cut + RADIUS) + 1)
            covered[near], membership[near] = True, np.maximum(membership[near], 1 - abs(near - cut) / (2 * RADIUS))
        votes += weight * membership
        evidence += weight * covered
    smoothed = np.convolve(np.pad(votes / (evidence + DOUBT), len(_SMOOTHING) // 2, "edge"), _SMOOTHING, "valid")
    return Curve(smoothed, evidence)


def calls(curve: Curve, fragments: pl.DataFrame, threshold: float) -> list[Call]:
    """The boundaries in order, or else one call that says why there are none."""
    cuts, weights = _votes(fragments, "cut_before", "cut_after")
    # Only where a fragment puts a boundary, lest the shoulder of a broad peak pass for a second one.
    candidates = np.unique(cuts[curve.likelihood[cuts] > threshold])
    found: list[Call] = []
    while len(candidates):
        peak = int(candidates[np.argmax(curve.likelihood[candidates])])
        near = abs(cuts - peak) <= RADIUS
        spread = _spread(cuts[near] - peak, weights[near])
        found.append(Call(peak, round(float(curve.likelihood[peak]), 3), "boundary", spread, int(near.sum())))
        candidates = candidates[abs(candidates - peak) > SEPARATION]
    if found:
        return sorted(found)
    if (curve.evidence >= DOUBT).mean() < MIN_COVERED:
        return [Call(None, None, "no evidence")]
    confidence = (curve.evidence / (curve.evidence + DOUBT)).mean() * (1 - curve.likelihood.max())
    return [Call(None, round(float(confidence), 3), "one domain", None, len(fragments))]


def domain_edge(fragments: pl.DataFrame, column: str, near: int) -> Edge:
    """Where the known domains start or stop (`query_start` or `query_stop`) around a boundary or a terminus."""
    places, weights = _votes(fragments, column)
    close = (abs(places - near) <= 2 * RADIUS) & (weights > 0)
    if weights[close].sum() < DOUBT:
        return Edge(near, RADIUS)
    median = int(np.quantile(places[close], 0.5, weights=weights[close], method="inverted_cdf"))
    return Edge(median, _spread(places[close] - median, weights[close]))


def _votes(fragments: pl.DataFrame, *columns: str) -> tuple[np.ndarray, np.ndarray]:
    places = np.concatenate([fragments[column].fill_null(-1).to_numpy() for column in columns])
    return places[places >= 0], np.tile(fragments["weight"].to_numpy(), len(columns))[places >= 0]


def _spread(deviations: np.ndarray, weights: np.ndarray) -> int:
    """How far the fragments disagree, added to what even one exact alignment leaves open."""
    return MIN_UNCERTAINTY + round(float(np.sqrt(np.average(deviations**2, weights=weights + 1e-9))))
