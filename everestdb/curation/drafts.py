"""What each action asks for: which families end, and the stretches that each new model is made from."""

from typing import NamedTuple

import numpy as np
import polars as pl

from everestdb.curation.state import State
from everestdb.database.alignment import residues_before
from everestdb.engine.voting import MIN_LENGTH
from everestdb.errors import InputError
from everestdb.kernels.levels import MIN_DOMAINS
from everestdb.kernels.profiles import from_sequence
from everestdb.stages.families.link import link

SPAN = ("sequence_id", "start", "stop")


class Shape(NamedTuple):
    """A family as the user wants it."""

    family: str
    parents: list[str]  # It takes over their confidence, origin, scouts and dropped members.
    seeds: pl.DataFrame  # Stretches that are its own, whoever else wants them.
    columns: np.ndarray  # The profile that the seeds are first aligned to.


class Draft(NamedTuple):
    shapes: list[Shape]
    replaced: list[str]  # The families whose models and domains go.
    dropped: pl.DataFrame | None = None  # With `family`.
    must_keep: bool = False  # Whether it is refused if the one shape lacks most of a replaced family's members.

    def inherited(self, rows: pl.DataFrame) -> pl.DataFrame:
        """For each shape, its parents' rows as its own."""
        return pl.concat(
            rows.filter(pl.col("family").is_in(shape.parents)).with_columns(family=pl.lit(shape.family))
            for shape in self.shapes
        ).unique(maintain_order=True)


def join(state: State, first: str, second: str) -> Draft:
    """A piece that mostly occurs without the other is a domain in its own right, and stays one there."""
    left, right = max((first, second), (second, first), key=lambda order: len(_pairs(state, *order)))
    pairs = _pairs(state, left, right)
    if len(pairs) < MIN_DOMAINS:
        raise InputError(
            f"{first} and {second} lie side by side in {len(pairs)} places, and a family needs {MIN_DOMAINS}.",
            hint=f"`everestdb family FILE {first}` shows its neighbours. For two families of one domain, use merge.",
        )
    pieces = [family for family in (first, second) if 2 * len(pairs) >= len(state.members(family))]
    family = pieces[0] if pieces else state.unused_id()
    # The columns between the two start out as the residues of a typical pair. Where they overlap, the second yields.
    usual = pairs.sort("gap", maintain_order=True).row(len(pairs) // 2, named=True)
    between = state.masked.codes(usual["sequence_id"])[usual["joint"] : usual["joint"] + max(0, usual["gap"])]
    columns = [state.profile(left), from_sequence(between), state.profile(right)[max(0, -usual["gap"]) :]]
    return Draft([Shape(family, [first, second], pairs, np.concatenate(columns))], pieces)


def merge(state: State, first: str, second: str) -> Draft:
    """On the columns of the first."""
    shape = Shape(first, [first, second], state.members(first, second), state.profile(first))
    return Draft([shape], [first, second], must_keep=True)


def cut(state: State, family: str, column: int) -> Draft:
    """After `column`, which counts from one."""
    n_columns = len(state.profile(family))
    if not MIN_LENGTH <= column <= n_columns - MIN_LENGTH:
        possible = f"Cut after a column from {MIN_LENGTH} to {n_columns - MIN_LENGTH}."
        raise InputError(
            f"{family} has {n_columns} columns, and each part needs at least {MIN_LENGTH}.",
            hint=possible if n_columns >= 2 * MIN_LENGTH else "",
        )
    head, tail = _part(state, family, 0, column), _part(state, family, column, n_columns)
    return Draft([head, tail._replace(family=state.unused_id())], [family])


def ends(state: State, family: str, start: int, end: int) -> Draft:
    """From column `start` to `end`, which count from one and may lie outside the model."""
    n_columns, members = len(state.profile(family)), state.members(family)
    if min(end, n_columns) - max(start, 1) + 1 < MIN_LENGTH:
        raise InputError(f"{start}-{end} keeps fewer than {MIN_LENGTH} of the {n_columns} columns of {family}.")
    # A model reaches no further than half of its members do.
    before, after = (int(np.median(room)) for room in _room(state, members))
    first, last = max(start - 1, -before), min(end, n_columns + after)
    if (first, last) == (0, n_columns):
        is_same = (start, end) == (1, n_columns)
        raise InputError(f"{family} has these ends already." if is_same else f"Most members of {family} end there.")
    return Draft([_part(state, family, first, last)], [family])


def drop(state: State, family: str, sequence_id: int, protein: str, span: tuple[int, int] | None) -> Draft:
    """All of the family's domains on a sequence, or the one with this span, as the tables count."""
    members, chosen = state.members(family), pl.col("sequence_id") == sequence_id
    on_protein = members.filter(chosen)
    if on_protein.is_empty():
        raise InputError(f"{family} has no domain on {protein}.")
    if span:
        chosen &= (pl.col("start") == span[0] - 1) & (pl.col("stop") == span[1])
    if members.filter(chosen).is_empty():
        spans = ", ".join(f"{protein}/{start + 1}-{stop}" for _, start, stop in on_protein.select(SPAN).rows())
        raise InputError(f"{family} has no domain with those ends on {protein}.", hint=f"It has {spans}.")
    if len(members.filter(~chosen)) < MIN_DOMAINS:
        raise InputError(
            f"A family needs {MIN_DOMAINS} domains, counting identical proteins once, and {family} would have fewer.",
            hint=f"To be rid of it: everestdb curate FILE note {family} --verdict rejected",
        )
    shape = Shape(family, [family], members.filter(~chosen), state.profile(family))
    return Draft([shape], [family], members.filter(chosen).select("family", *SPAN))


def _pairs(state: State, left: str, right: str) -> pl.DataFrame:
    """The stretches in which a domain of `right` is the next after one of `left`, which ends at `joint`."""
    following = {name: pl.col(name).shift(-1) for name in ("family", *SPAN)}
    return (
        state.domains.with_columns(gap=following["start"] - pl.col("stop"), joint="stop", stop=following["stop"])
        .filter(
            pl.col("family") == left,
            following["family"] == right,
            following["sequence_id"] == pl.col("sequence_id"),
            pl.col("gap") <= state.parameters(link).max_gap,
        )
        .select(*SPAN, "joint", "gap")
    )


def _part(state: State, family: str, first: int, last: int) -> Shape:
    """These columns of a family, and each member's residues in them. Columns outside the model go straight on."""
    rows, members = state.profile(family), state.members(family).sort("bit_score", descending=True, maintain_order=True)
    n_before, n_after = max(0, -first), max(0, last - len(rows))
    offsets = np.array([[residues_before(cigar, column) for column in (first, last)] for cigar in members["cigar"]])
    starts, (before, after) = members["start"].to_numpy(), _room(state, members)
    before, after = np.minimum(before, n_before), np.minimum(after, n_after)
    seeds = members.with_columns(start=starts + offsets[:, 0] - before, stop=starts + offsets[:, 1] + after)
    # New columns start out as the residues of the best member that has them all.
    (lows, highs), left, right = state.masked.spans(members), before.argmax(), after.argmax()
    head = state.masked.residues[lows[left] - n_before : lows[left]]
    tail = state.masked.residues[highs[right] : highs[right] + n_after]
    columns = np.concatenate([from_sequence(head), rows[max(0, first) : last], from_sequence(tail)])
    return Shape(family, [family], seeds.filter(pl.col("stop") - pl.col("start") >= MIN_LENGTH), columns)


def _room(state: State, members: pl.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The residues before and after each member, on its sequence."""
    lengths = state.sequences.lengths[members["sequence_id"].to_numpy()]
    return members["start"].to_numpy(), lengths - members["stop"].to_numpy()
