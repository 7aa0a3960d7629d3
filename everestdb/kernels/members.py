"""Candidate families as lists of stretches: choosing among them."""

from typing import NamedTuple

import numpy as np
import polars as pl

from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.blocks import grown
from everestdb.kernels.compiler import kernel

CELL = 128  # Chosen stretches are filed under every cell of this many residues that they touch.
PAGE = 8  # A cell's stretches are kept this many together, to spare the cache.


class Members(NamedTuple):
    """Candidate k is the stretches firsts[k] to firsts[k] + sizes[k], in packed positions. Lists may share rows."""

    firsts: np.ndarray
    sizes: np.ndarray
    starts: np.ndarray
    stops: np.ndarray

    @classmethod
    def of(cls, firsts: pl.Series, sizes: pl.Series, stretches: pl.DataFrame, sequences: Sequences) -> "Members":
        return cls(firsts.to_numpy().astype(np.int64), sizes.to_numpy().astype(np.int64), *sequences.spans(stretches))

    @classmethod
    def by_runs(cls, ids: pl.Series, stretches: pl.DataFrame, sequences: Sequences) -> "Members":
        """A candidate for each run of equal ids."""
        sizes = ids.rle().struct.field("len")
        return cls.of(sizes.cum_sum() - sizes, sizes, stretches, sequences)

    def only(self, candidates: np.ndarray) -> "Members":
        return self._replace(firsts=self.firsts[candidates], sizes=self.sizes[candidates])

    def rows(self, candidates: np.ndarray) -> np.ndarray:
        """The rows of these candidates' stretches, end to end."""
        sizes = self.sizes[candidates]
        return np.repeat(self.firsts[candidates] - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())


@kernel
def choose(members: Members, order: np.ndarray, exclusive: bool, min_overlap: float, max_share: float) -> np.ndarray:
    """Go through the candidates in order, and mark those that do not clash with one kept before.

    Exclusive: a stretch clashes when `min_overlap` of it or of a kept one is shared, and a candidate goes when more
    than `max_share` of its stretches clash. Otherwise only near-duplicates go: stretches match by intersection over
    union, and the share is of the larger candidate.
    """
    # For each cell, its last page and its number of stretches. A page has their starts and stops from the cell's
    # origin and their candidates, and then the page before.
    cells = np.zeros((members.stops.max() // CELL + 1 if len(members.stops) else 0, 2), np.int32)
    pages, n_pages = np.empty((1024, 3 * PAGE + 1), np.int32), 0
    matches, last_row = np.zeros(len(members.sizes), np.int64), np.full(len(members.sizes), -1, np.int64)
    is_kept, touched = np.zeros(len(members.sizes), np.bool_), np.empty(len(members.sizes) + 1, np.int64)
    for candidate in order:
        first, size = members.firsts[candidate], members.sizes[candidate]
        n_touched, clashes, stays = 0, 0, True
        for row in range(first, first + size):
            low, high, clash = members.starts[row], members.stops[row] - 1, False
            if not exclusive:
                low = high = (low + high + 1) // 2
            for cell in range(low // CELL, high // CELL + 1):
                start, stop = members.starts[row] - cell * CELL, members.stops[row] - cell * CELL
                page = cells[cell, 0]
                for entry in range(cells[cell, 1] - 1, -1, -1):
                    slot = 3 * (entry & (PAGE - 1))
                    other_start, other_stop, other = pages[page, slot], pages[page, slot + 1], pages[page, slot + 2]
                    if not slot:
                        page = pages[page, 3 * PAGE]
                    shared = min(stop, other_stop) - max(start, other_start)
                    if exclusive:
                        clash |= shared >= min_overlap * min(stop - start, other_stop - other_start)
                    elif (
                        shared >= min_overlap * (max(stop, other_stop) - min(start, other_start))
                        and last_row[other] != row
                    ):
                        touched[n_touched] = other
                        n_touched += matches[other] == 0
                        matches[other], last_row[other] = matches[other] + 1, row
                        stays &= matches[other] <= max_share * max(size, members.sizes[other])
            clashes += clash
            stays &= clashes <= max_share * size
            if not stays:
                break
        is_kept[candidate] = stays
        for other in touched[:n_touched]:
            matches[other], last_row[other] = 0, -1
        for row in range(first, first + size * stays):
            for cell in range(members.starts[row] // CELL, (members.stops[row] - 1) // CELL + 1):
                slot = 3 * (cells[cell, 1] & (PAGE - 1))
                if not slot:
                    if n_pages == len(pages):
                        pages = grown(pages, n_pages)
                    pages[n_pages, 3 * PAGE], cells[cell, 0] = cells[cell, 0], n_pages
                    n_pages += 1
                page = cells[cell, 0]
                pages[page, slot] = members.starts[row] - cell * CELL
                pages[page, slot + 1], pages[page, slot + 2] = members.stops[row] - cell * CELL, candidate
                cells[cell, 1] += 1
    return is_kept


@kernel
def thin_out(members: Members, order: np.ndarray, max_depth: int) -> np.ndarray:
    """The candidates of `order` that are not buried: a third of their length lies under fewer than `max_depth`
    of those kept before. This bounds the cost of comparing candidates, however large a family is.
    """
    depths = np.zeros(members.stops.max() // 16 + 1 if len(order) else 0, np.int32)
    kept = np.zeros(len(order), np.bool_)
    for index, candidate in enumerate(order):
        rows, shallow, total = (
            range(members.firsts[candidate], members.firsts[candidate] + members.sizes[candidate]),
            0,
            0,
        )
        for row in rows:
            for cell in range((members.starts[row] + 8) // 16, (members.stops[row] + 8) // 16):
                shallow, total = shallow + (depths[cell] < max_depth), total + 1
        kept[index] = 3 * shallow >= total
        if kept[index]:
            for row in rows:
                for cell in range((members.starts[row] + 8) // 16, (members.stops[row] + 8) // 16):
                    depths[cell] += 1
    return order[kept]


@kernel
def largest_over(members: Members, candidates: np.ndarray) -> np.ndarray:
    """For each of these candidates, the size of the largest one that usually lies over most of its stretches."""
    largest = np.zeros(members.stops.max() // 8 + 1 if len(members.stops) else 0, np.int32)
    for candidate in candidates:
        for row in range(members.firsts[candidate], members.firsts[candidate] + members.sizes[candidate]):
            for cell in range(members.starts[row] // 8, members.stops[row] // 8):
                largest[cell] = max(largest[cell], members.sizes[candidate])
    result = np.zeros(len(candidates))
    for index, candidate in enumerate(candidates):
        for row in range(members.firsts[candidate], members.firsts[candidate] + members.sizes[candidate]):
            over = largest[members.starts[row] // 8 : members.stops[row] // 8]
            # The least, over windows of 40 residues, of the most: a bare domain counts but a short linker does not.
            least = over.max() if len(over) else 1
            for cell in range(len(over) - 4):
                least = min(least, over[cell : cell + 5].max())
            result[index] += np.log(least) / members.sizes[candidate]
    return np.exp(result)
