"""The last steps of FIEFDom (Bondugula, Lee and Wallqvist 2009): the fuzzy mean of the fragments, and its peaks.

A place p lies between residues p and p + 1, counting from 1.
"""

from typing import NamedTuple

import numpy as np
import polars as pl

RADIUS = 20  # Residues on either side of a boundary that belong to it.
SEPARATION = 30
THRESHOLD = 0.4
BUILD_THRESHOLD = 0.15  # Where all the domains are a build's, whose votes count only as far as it is sure of them.
# A build's confidence is that a domain is roughly in place. Its ends are right as often as this power of it says.
BUILD_POWER = 2
BUILD_CEILING = 0.8  # Even a sure family may be only a part of a structure's domain.
# The weight of a vote for no boundary that is cast everywhere. One fragment needs an E-value of 0.01 to match it.
DOUBT = 2.0
MIN_COVERED = 0.7  # The share of a protein that known domains must explain before it is called one domain.
MIN_UNCERTAINTY = 5

# Like the paper's, a fragment's weight grows as its E-value falls. Unlike it, a close relative outweighs a remote one.
WEIGHT = (-pl.col("evalue").log10()).clip(0, 300) * pl.col("confidence")

_MEMBERSHIP = 1 - abs(np.arange(-RADIUS, RADIUS + 1)) / (2 * RADIUS)
_SMOOTHING = np.ones(5) / 5


class Curve(NamedTuple):
    """At each place from 0 to the protein's length."""

    likelihood: np.ndarray
    evidence: np.ndarray  # The total weight of the fragments there.
    confidence: np.ndarray  # The fuzzy mean of their domains' confidence.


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
    """sum(w * B) / (sum(w) + DOUBT), smoothed.

    B is the confidence of a fragment's boundary at that boundary, half of it at RADIUS, and 0 beyond.
    """
    totals = np.zeros((3, length + 1 + 2 * RADIUS))  # With room beyond either end.
    boundaries = ("cut_before", "confidence_before", "cut_after", "confidence_after")
    for first, last, weight, confidence, *sides in fragments.select(
        "first", "last", "weight", "confidence", *boundaries
    ).iter_rows():
        cuts = [(cut, sure) for cut, sure in (sides[:2], sides[2:]) if cut]
        low, high = min([first, *(cut for cut, _ in cuts)]), max([last, *(cut for cut, _ in cuts)])
        covered, membership = np.zeros((2, high - low + len(_MEMBERSHIP)))
        covered[first - low + RADIUS : last - low + RADIUS + 1] = weight
        for cut, sure in cuts:
            near = slice(cut - low, cut - low + len(_MEMBERSHIP))
            covered[near], membership[near] = weight, np.maximum(membership[near], sure * _MEMBERSHIP)
        totals[:, low : low + len(covered)] += weight * membership, covered, confidence * covered
    votes, evidence, confident = totals[:, RADIUS:-RADIUS]
    smoothed = np.convolve(np.pad(votes / (evidence + DOUBT), len(_SMOOTHING) // 2, "edge"), _SMOOTHING, "valid")
    return Curve(smoothed, evidence, confident / (evidence + DOUBT))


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
    confidence = curve.confidence.mean() * (1 - curve.likelihood.max())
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
