"""A sequence's domains and their bit scores, as HMMER 3 defines them (Eddy 2008, 2011)."""

from typing import Any

import numpy as np

from everestdb.kernels import sampling
from everestdb.kernels.alphabet import UNKNOWN
from everestdb.kernels.blocks import grown
from everestdb.kernels.compiler import kernel
from everestdb.kernels.forward import BEGIN, END, SCALE, floats, forward, moving_on, striped
from everestdb.kernels.reals import flush_tiny

FIELDS = ("target", "start", "stop", "bit_score", "sequence_score", "is_sampled")
TARGET, START, STOP, BITS, SEQUENCE_BITS, IS_SAMPLED = range(len(FIELDS))

# The chance of being in a domain that makes a region, that bounds it, and the second domain that it may hold.
TRIGGER, EDGE, SEVERAL = 0.25, 0.1, 0.2
BIAS_PRIOR_BITS = -8.0  # The prior odds that composition alone explains a match.


@kernel
def domains(
    model: np.ndarray, residues: np.ndarray, starts: np.ndarray, lengths: np.ndarray, bars: np.ndarray, least: float
) -> np.ndarray:
    """Rows of FIELDS for the domains on the targets whose score, bias and all, reaches their bar.

    Those that cannot score `least` may be run together.
    """
    flush_tiny(True)
    table, mirror = striped(model, np.bool_(False)), floats(0, 0)
    found, count = np.empty((16, len(FIELDS))), 0
    for target in range(len(starts)):
        codes, length = residues[starts[target] : starts[target] + lengths[target]], lengths[target]
        notes, one_row, several = np.empty((length, 4)), floats(1, table.shape[1]), np.bool_(True)
        null = null_bits(length)
        total = forward(table, codes, length, several, one_row, notes)
        if not total - null >= bars[target]:
            continue
        if not len(mirror):
            mirror = striped(model, several)
        back_notes, bias, first_row = np.empty((length, 4)), np.zeros(length), count
        forward(mirror, codes[::-1].copy(), length, several, one_row, back_notes)
        # A second way to score the sequence: as those domains that are worth more than their bias.
        flank = np.log2(1 - moving_on(length, several))
        summed, summed_bias, n_summed = 0.0, 0.0, 0
        for start, stop, is_sampled in _regions(notes, back_notes, total):
            if is_sampled:
                cells = floats(stop - start, table.shape[1])
                at_most = forward(table, codes[start:stop], length, several, cells, notes)
                is_sampled = at_most + (length - stop + start) * flank - null >= least
            if is_sampled:
                move = moving_on(length, several)
                sampled = sampling.sampled_domains(model, codes[start:stop], cells, notes, move, bias[start:stop])
                spans = sampling.envelopes(sampled, stop - start)
            else:
                spans = np.zeros((1, 3), np.int64)
                spans[0, 1] = stop - start
            for span in spans:
                a, b = start + span[0], start + span[1]
                alone = _envelope_bits(table, mirror, codes[a:b], length, bias[a : a if is_sampled else b])
                gain, own_bias = alone - (b - a) * flank, bias[a:b].sum()
                if alone > own_bias:
                    summed, summed_bias, n_summed = summed + gain, summed_bias + own_bias, n_summed + 1
                if count == len(found):
                    found = grown(found, count)
                row, count = found[count], count + 1
                row[TARGET], row[START], row[STOP], row[IS_SAMPLED] = target, a, b, is_sampled
                row[BITS] = gain + length * flank - null - _penalty(own_bias)
        whole = total - _penalty(bias.sum())
        if n_summed:
            whole = max(whole, summed + length * flank - _penalty(summed_bias))
        for row in found[first_row:count]:
            row[SEQUENCE_BITS] = whole - null
    flush_tiny(False)
    return found[:count]


@kernel
def null_bits(length: Any) -> Any:
    """log2 of the chance that a random sequence has this length."""
    return length * np.log2(length / (length + 1)) - np.log2(length + 1)


@kernel
def _penalty(bias: float) -> float:
    return np.logaddexp2(0.0, BIAS_PRIOR_BITS + bias)


@kernel
def _regions(notes: np.ndarray, back_notes: np.ndarray, total: float) -> list[tuple[int, int, bool]]:
    """The stretches that are likely to be in domains, and whether each may hold several."""
    length = len(notes)
    begun, ended = np.zeros(length + 1), np.zeros(length + 1)  # The expected number before each residue.
    for i in range(length):
        ahead, behind = notes[i], back_notes[length - 1 - i]
        scale = np.exp2(ahead[SCALE] + behind[SCALE] - total)
        begun[i + 1] = begun[i] + ahead[BEGIN] * behind[END] * scale
        ended[i + 1] = ended[i] + ahead[END] * behind[BEGIN] * scale
    regions, start, is_open = [], -1, False
    for i in range(length):
        if not is_open:
            if start < 0 or begun[i] - ended[i] < EDGE:
                start = i
            is_open = begun[i + 1] - ended[i] >= TRIGGER
        elif begun[i + 1] - ended[i + 1] < EDGE:
            further = 0.0
            for at in range(start, i + 1):
                further = max(further, min(ended[at + 1] - ended[start], begun[i + 1] - begun[at]))
            regions.append((np.int64(start), i + 1, further >= SEVERAL))
            start, is_open = -1, False
    return regions  # type: ignore[return-value]


@kernel
def _envelope_bits(table: np.ndarray, mirror: np.ndarray, codes: np.ndarray, length: int, bias: np.ndarray) -> float:
    """The score of one domain in `codes`. Unless `bias` is empty, it gets what composition earns each residue:
    its odds, averaged over the columns as often as the alignments use them.
    """
    size, width, several = len(codes), table.shape[1], np.bool_(False)
    cells, notes = floats(max(1, len(bias)), width), np.empty((size, 4))
    total = forward(table, codes, length, several, cells, notes)
    if not len(bias):
        return total
    back_cells, back_notes, used = floats(size, width), np.empty((size, 4)), np.zeros(width, np.float32)
    forward(mirror, codes[::-1].copy(), length, several, back_cells, back_notes)
    for i in range(size):
        scale = np.float32(np.exp2(min(100, notes[i, SCALE] + back_notes[size - 1 - i, SCALE] - total)) / size)
        ahead, behind, odds = cells[i], back_cells[size - 1 - i], table[codes[i]]
        for at in range(width):
            used[at] += ahead[at] * odds[at] * behind[np.uint64(width - 1 - at)] * scale
    gains = np.ones(UNKNOWN + 1)
    for at in range(width):
        for code in range(UNKNOWN + 1):
            gains[code] += used[at] * (table[code, at] - 1)
    gains[UNKNOWN] = gains[:UNKNOWN].sum() / UNKNOWN
    for code in range(UNKNOWN + 1):
        gains[code] = np.log2(gains[code])
    for i in range(size):
        bias[i] = gains[codes[i]]
    return total
