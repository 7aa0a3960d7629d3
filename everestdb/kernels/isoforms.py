"""Isoforms: sequences of one source that differ in whole stretches and are otherwise identical."""

from typing import NamedTuple

import numpy as np

from everestdb.kernels.alphabet import UNKNOWN, Sequences
from everestdb.kernels.compiler import kernel
from everestdb.kernels.words import recall, remember, sampled

SAMPLED_WORD, SHORTEST_RUN = 12, 8
MAX_CANDIDATES, MAX_PLACES = 12, 32
FLANK = 10  # Residues beyond a run. If half of them agree too, it ended at a substitution and not at a splice site.
NO_GENE = -1


class Splicing(NamedTuple):
    min_named_identical: int
    min_identical: int
    min_share: float
    identical_per_substitution: int


@kernel
def _is_substitution(codes: np.ndarray, other: np.ndarray, i: int, j: int, step: int) -> bool:
    n_compared = n_same = 0
    for k in range(1, FLANK + 1):
        if 0 <= i + k * step < len(codes) and 0 <= j + k * step < len(other):
            n_compared += 1
            n_same += codes[i + k * step] == other[j + k * step]
    return n_same >= 3 and 2 * n_same >= n_compared


@kernel
def _slot(codes: np.ndarray, i: int, n_slots: int) -> int:
    word = 0
    for k in range(SHORTEST_RUN):
        word = word * 23 + codes[i + k]
    return word % n_slots


@kernel
def identical_runs(codes: np.ndarray, masked: np.ndarray, other: np.ndarray) -> tuple[int, int]:
    """The unmasked residues of `codes` in runs that `other` has too, and the substitutions that end those runs."""
    first, following = np.full(2 * len(other) + 1, -1), np.empty(len(other), np.int64)
    for j in range(len(other) - SHORTEST_RUN, -1, -1):
        slot = _slot(other, j, len(first))
        following[j], first[slot] = first[slot], j
    i = n_identical = n_substitutions = 0
    last_end, last_diagonal = -FLANK - 1, 0
    while i <= len(codes) - SHORTEST_RUN:
        longest, place, j = 0, 0, first[_slot(codes, i, len(first))]
        for _ in range(MAX_PLACES):
            if j < 0:
                break
            run = 0
            while i + run < len(codes) and j + run < len(other) and codes[i + run] == other[j + run]:
                run += 1
            if run > longest:
                longest, place = run, j
            j = following[j]
        if longest < SHORTEST_RUN:
            i += 1
            continue
        for code in masked[i : i + longest]:
            n_identical += code < UNKNOWN
        is_counted = place - i == last_diagonal and i - last_end <= FLANK
        if not is_counted and i > 0 and place > 0 and codes[i - 1] != other[place - 1]:
            n_substitutions += _is_substitution(codes, other, i - 1, place - 1, -1)
        n_substitutions += _is_substitution(codes, other, i + longest, place + longest, 1)
        last_end, last_diagonal = i + longest, place - i
        i += longest
    return n_identical, n_substitutions


@kernel
def _are_isoforms(codes: np.ndarray, masked: np.ndarray, other: np.ndarray, is_named: bool, rule: Splicing) -> bool:
    n_identical, n_substitutions = identical_runs(codes, masked, other)
    if is_named:
        return n_identical >= rule.min_named_identical
    is_long = n_identical >= max(rule.min_identical, rule.min_share * len(codes))
    if n_substitutions and len(codes) == len(other):  # Alleles, strains or young paralogues.
        return False
    return is_long and n_substitutions * rule.identical_per_substitution <= n_identical


@kernel
def isoform_pairs(
    sequences: Sequences, masked: np.ndarray, loci: np.ndarray, table: np.ndarray, rule: Splicing
) -> np.ndarray:
    """Rows of two sequences, enough to connect each gene's isoforms.

    `loci` has rows of source, gene and sequence, by source and then longest first. Genes count from 0.
    """
    residues, starts, lengths = sequences
    pairs = [(0, 0)]  # numba cannot make an array of no tuples.
    gene_of, longest_of = np.full(len(starts), NO_GENE), np.full(len(loci), -1)
    for source, gene, sequence in loci:
        own = slice(starts[sequence], starts[sequence] + lengths[sequence])
        hashes, offsets = sampled(masked[own], SAMPLED_WORD, source)
        places = recall(table, hashes)
        candidates = [longest_of[gene] if gene != NO_GENE else -1]
        for other in np.searchsorted(starts, places[places >= 0], side="right") - 1:
            if other not in candidates and len(candidates) <= MAX_CANDIDATES:
                candidates.append(other)
        for k, other in enumerate(candidates):
            if other < 0 or other == sequence:
                continue
            is_named = gene != NO_GENE and (k == 0 or gene == gene_of[other])
            if is_named or gene == NO_GENE or gene_of[other] == NO_GENE:
                codes = residues[starts[other] : starts[other] + lengths[other]]
                if _are_isoforms(residues[own], masked[own], codes, is_named, rule):
                    pairs.append((sequence, other))
        remember(table, hashes, starts[sequence] + offsets)
        gene_of[sequence] = gene
        if gene != NO_GENE and longest_of[gene] < 0:
            longest_of[gene] = sequence
    return np.array(pairs)


@kernel
def highest_connected(pairs: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    """For each item, the one of highest rank among those that the pairs connect it with."""
    above = np.arange(len(ranks))
    for pair in pairs:
        a, b = _top(above, pair[0]), _top(above, pair[1])
        above[a] = above[b] = a if ranks[a] > ranks[b] else b
    for item in range(len(ranks)):
        above[item] = _top(above, item)
    return above


@kernel
def _top(above: np.ndarray, item: int) -> int:
    while above[item] != item:
        above[item] = above[above[item]]
        item = above[item]
    return item
