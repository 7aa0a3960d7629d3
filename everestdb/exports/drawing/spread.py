"""The bins in which a family's ends and lengths are shown."""

from collections.abc import Sequence
from itertools import pairwise

from everestdb.database.browsing import Distribution
from everestdb.exports.drawing.charts import round_step

MISSED = (0, 3, 6, 11, 21, 51)  # Columns of the consensus that a domain stops short of.
FREE = (0, 11, 21, 51, 101, 201)  # Residues up to the next domain or the protein's end.


def interval(low: int, high: int) -> str:
    return f"{low:,}" if low == high else f"{low:,}-{high:,}"


def bins(values: Distribution, lows: Sequence[int]) -> list[tuple[str, int]]:
    labels = [interval(low, high - 1) for low, high in pairwise(lows)] + [f"{lows[-1]:,}+"]
    return list(zip(labels, values.binned(lows), strict=True))


def length_bins(lengths: Distribution, n_bins: int) -> list[tuple[str, int]]:
    shortest, longest = lengths.quantile(0), lengths.quantile(1)
    step = round_step(longest - shortest, n_bins)
    return bins(lengths, range(shortest - shortest % step, longest + step + 1, step))[:-1]
