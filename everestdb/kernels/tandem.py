"""Tandem repeats: stretches that match themselves one unit further on."""

import numpy as np

from everestdb.kernels import profiles, simd
from everestdb.kernels.blocks import LANES
from everestdb.kernels.compiler import kernel

MIN_UNIT, MAX_UNIT = 3, 322
MIN_UNITS = 3
MAX_DROP = 15 * profiles.UNITS_PER_BIT
FIELDS = ("sequence_id", "start", "stop", "unit_length")


@kernel
def tandem_repeats(residues: np.ndarray, starts: np.ndarray, lengths: np.ndarray, min_bits: int) -> np.ndarray:
    """Rows of FIELDS. The shortest unit that explains a stretch claims it."""
    found, min_score = [(0, 0, 0, 0)][:0], min_bits * profiles.UNITS_PER_BIT
    for sequence in range(len(starts)):
        codes, length = residues[starts[sequence] :], lengths[sequence]
        rows, claimed = profiles.from_sequence(codes[:length]), np.zeros(length, np.bool_)
        for shortest in range(MIN_UNIT, min(MAX_UNIT, length // MIN_UNITS + 1), LANES):
            best = cell = simd.fill8(-128)
            for i in range(length - shortest):
                cell = simd.add(cell, simd.look_up(rows, i * profiles.ROW, simd.load(codes, i + shortest)))
                best = simd.maximum(best, cell)
            units = simd.at_least(best, simd.fill8(min_score - 128))
            while units:
                unit = shortest + simd.lowest_bit(units)
                units &= units - 1
                first = last = score = top = 0
                for i in range(length - unit + 1):
                    blocked = i == length - unit or claimed[i] or claimed[i + unit]
                    score += 0 if blocked else rows[i, codes[i + unit]]
                    if score > top:
                        top, last = score, i + 1
                    if blocked or score <= max(0, top - MAX_DROP):
                        if top >= min_score and last - first >= (MIN_UNITS - 1.2) * unit:
                            found.append((sequence, first, last + unit, unit))
                            claimed[first : last + unit] = True
                        first, score, top = i + 1, 0, 0
    table = np.empty((len(found), 4), np.int32)
    for index, repeat in enumerate(found):
        for field in range(4):
            table[index, field] = repeat[field]
    return table
