"""The odds of all the alignments around a hit: remote homologues have many fair ones, and no outstanding one."""

import numpy as np

from everestdb.kernels import forward
from everestdb.kernels.alphabet import BACKGROUND, END, UNKNOWN
from everestdb.kernels.compiler import kernel
from everestdb.kernels.profiles import DELETE_OPEN, INSERT_OPEN, UNITS_PER_BIT, Profiles

REACH = 80  # Columns and residues on either side of the best alignment.
# A profile's cost is that of the likeliest gap. Gaps of any length are this many times as likely, and go on so often.
ANY_GAP, LONGER_GAP = 1.8, 0.75
_ENDLESS = 1_000_000  # A sequence this long charges next to nothing for the residues outside an alignment.
_ODDS = 2 ** (np.arange(256, dtype=np.uint8).view(np.int8) / UNITS_PER_BIT)


@kernel
def as_probabilities(rows: np.ndarray) -> np.ndarray:
    """A model for `forward` in which every choice sums to 1, so that a chance score's rarity doubles with each bit."""
    model = np.zeros((len(rows), forward.ROW), np.float32)
    for column in range(len(rows)):
        row, own, usual = rows[column], model[column], 0.0
        for a in range(UNKNOWN):
            usual += BACKGROUND[a] * _ODDS[np.uint8(row[a])]
        for a in range(UNKNOWN):
            own[a] = _ODDS[np.uint8(row[a])] / usual
        own[UNKNOWN] = _ODDS[np.uint8(row[UNKNOWN])]
        insert, delete = ANY_GAP / _ODDS[np.uint8(row[INSERT_OPEN])], ANY_GAP / _ODDS[np.uint8(row[DELETE_OPEN])]
        own[forward.ENTRY] = own[forward.EXIT] = 1
        own[forward.MATCH] = match = 1 / (1 + insert + delete)
        own[forward.INSERT], own[forward.DELETE] = match * insert * (1 - LONGER_GAP), match * delete
        own[forward.KEEP_INSERTING] = own[forward.KEEP_DELETING] = LONGER_GAP
        own[forward.STOP_DELETING] = 1 - LONGER_GAP
    return model


@kernel
def _room(residues: np.ndarray, boxes: np.ndarray, owners: np.ndarray, ranks: np.ndarray, hit: int) -> tuple[int, int]:
    """The residues within reach of a hit, short of its sequence's ends and of any better hit of the same profile."""
    start, stop = boxes[hit, 2], boxes[hit, 3]
    while start > boxes[hit, 2] - REACH and residues[start - 1] != END:
        start -= 1
    while stop < boxes[hit, 3] + REACH and residues[stop] != END:
        stop += 1
    for side in (-1, 1):
        other = hit + side
        while 0 <= other < len(boxes) and owners[other] == owners[hit]:
            if boxes[other, 3] <= start or boxes[other, 2] >= stop:
                break
            if ranks[other] < ranks[hit]:
                start, stop = (boxes[other, 3], stop) if side < 0 else (start, boxes[other, 2])
            other += side
    return start, stop


@kernel
def summed_bits(
    profiles: Profiles,
    residues: np.ndarray,
    boxes: np.ndarray,
    owners: np.ndarray,
    ranks: np.ndarray,
    which: np.ndarray,
) -> np.ndarray:
    """For each of the hits `which`, log2 of the total odds of the local alignments around it; and the same for its
    residues backwards, for each cell of the rectangle.

    A box is a hit's first and last column, start and stop. They come in order of owner and start, and do not overlap.
    """
    bits, edges = np.empty((len(which), 2)), 2 * np.log2(forward.moving_on(_ENDLESS, False))
    for index, hit in enumerate(which):
        rows = profiles.rows[profiles.offsets[owners[hit]] : profiles.offsets[owners[hit] + 1]]
        rows = rows[max(0, boxes[hit, 0] - REACH) : boxes[hit, 1] + REACH]
        start, stop = _room(residues, boxes, owners, ranks, hit)
        table, codes = forward.striped(as_probabilities(rows), False), residues[start:stop]
        cells, notes = forward.floats(1, table.shape[1]), np.empty((len(codes), 4))
        bits[index, 0] = forward.forward(table, codes, _ENDLESS, False, cells, notes) - edges
        backwards = forward.forward(table, codes[::-1].copy(), _ENDLESS, False, cells, notes) - edges
        bits[index, 1] = backwards - np.log2(len(rows) * len(codes))
    return bits
