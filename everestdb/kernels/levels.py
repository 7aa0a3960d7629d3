"""Where to cut off a range's members, which come strongest first, and what each such prefix is like."""

import numpy as np

from everestdb.kernels import cuts
from everestdb.kernels.compiler import kernel
from everestdb.kernels.ordering import stable_order

MIN_DOMAINS = 3
SURE_STRENGTH, LEAST_STRENGTH = 5.0, 2.0
N_GAPS = 2  # Besides those two levels, a range is cut off at this many of the widest gaps in its members' strengths.
NEAR_END = 30  # Residues.

_AVERAGED = (
    *("mean_strength", "mean_cover", "mean_length", "length_spread", "bits_per_residue", "partial_share"),
    *("weak_share", "sequence_share", "residues_before", "residues_after", "first_share", "last_share"),
    *("alone_share", "runs_on_before", "runs_on_after", "sequences_each", "copies_each"),
)
FIELDS = (
    *("range", "first_member", "size", "n_sure", "n_loose", "gap", "gap_rank", "following", "strongest", "weakest"),
    *_AVERAGED,
)
_MEAN_LENGTH, _SPREAD = FIELDS.index("mean_length"), FIELDS.index("length_spread")
_N_OWN = len(FIELDS) - len(_AVERAGED)


@kernel
def levels(
    members: np.ndarray, before: np.ndarray, after: np.ndarray, sequence_ids: np.ndarray, copies: np.ndarray
) -> np.ndarray:
    """Rows of FIELDS, from rows of `cuts.MEMBER_FIELDS` by range and falling strength.

    Each member has so many free residues before and after it. `copies` is by sequence.
    """
    n_ranges = int(members[-1, cuts.RANGE]) + 1 if len(members) else 0
    found, count = np.empty((n_ranges * (N_GAPS + 2), len(FIELDS))), 0
    seen_in, gaps, low = np.full(len(copies), -1), np.empty(len(members)), 0
    while low < len(members):
        high = low
        while high < len(members) and members[high, cuts.RANGE] == members[low, cuts.RANGE]:
            high += 1
        strengths, n_copies, n_sure = members[low:high, cuts.STRENGTH], 0, 0
        for k, strength in enumerate(strengths):
            n_copies, n_sure = n_copies + copies[sequence_ids[low + k]], n_sure + (strength >= SURE_STRENGTH)
            following = strengths[k + 1] if low + k + 1 < high else 0.0
            is_enough = k > 0 and n_copies >= MIN_DOMAINS and strength >= LEAST_STRENGTH
            gaps[k] = np.log((strength + 10) / (following + 10)) if is_enough else -1
        widest = stable_order(-gaps[: high - low])
        sums = np.zeros(len(_AVERAGED))
        for k, strength in enumerate(strengths):
            member, sequence = members[low + k], sequence_ids[low + k]
            length, ahead, behind = member[cuts.STOP] - member[cuts.START], before[low + k], after[low + k]
            values = (
                np.log(strength + 1), member[cuts.COVER], np.log(length), np.log(length) ** 2,
                member[cuts.BITS] / length, 1.0 * (member[cuts.COVER] < 0.7), 1.0 * (strength < 10),
                length / (length + ahead + behind), np.log(ahead + 10), np.log(behind + 10),
                1.0 * (ahead < NEAR_END), 1.0 * (behind < NEAR_END), 1.0 * (ahead + behind < 2 * NEAR_END),
                1.0 * (member[cuts.RUNS_ON_BEFORE] > 10), 1.0 * (member[cuts.RUNS_ON_AFTER] > 10),
                1.0 * (seen_in[sequence] != low), 1.0 * copies[sequence],
            )  # fmt: skip
            seen_in[sequence] = low
            for field, value in enumerate(values):
                sums[field] += value
            following, rank = strengths[k + 1] if low + k + 1 < high else 0.0, 0
            while rank < N_GAPS and widest[min(rank, high - low - 1)] != k:
                rank += 1
            if gaps[k] >= 0 and (rank < N_GAPS or k + 1 == n_sure or following < LEAST_STRENGTH):
                row, count = found[count], count + 1
                row[0], row[1], row[2], row[3], row[4] = member[cuts.RANGE], low, k + 1, n_sure, high - low
                row[5], row[6], row[7], row[8], row[9] = gaps[k], rank, following, strengths[0], strength
                for field in range(len(sums)):
                    row[_N_OWN + field] = sums[field] / (k + 1)
                row[_SPREAD] = np.sqrt(max(0, row[_SPREAD] - row[_MEAN_LENGTH] ** 2))
        low = high
    return found[:count]
