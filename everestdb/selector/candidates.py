"""Candidate families: a range of a model's columns, or all the units of a repeat, and its stronger members."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from everestdb.kernels import cuts, levels, periods
from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.members import Members
from everestdb.kernels.nature import in_coiled_coil
from everestdb.kernels.profiles import CONSENSUS
from everestdb.kernels.tracks import BIN, DEPTH_STEPS, FLANK_BINS
from everestdb.selector.searched import CHANNELS, Searched, Walls

MIN_UNIT, MAX_COILED = 18, 0.4
MIN_UNIT_COVER = 0.6
FLANK = 8  # Bins either side of a range.
_ALONG = (*(name for name in CHANNELS if name not in ("in_model", "n_sure")), *cuts.CHANCES)
_BESIDE = ("aligned", "remote_aligned", "outside", "pair_track_depth", "large_track_depth", "hydrophobic", "inside")
_ALONG_CHANNELS, _BESIDE_CHANNELS = (
    np.array([(*CHANNELS, *cuts.CHANCES).index(name) for name in names]) for names in (_ALONG, _BESIDE)
)
_RANGE_FIELDS = (
    *("model_id", "n_seeds", "model_length", "n_units", "first", "last"),
    *cuts.END_FIELDS,
    *_ALONG,
    *(f"{name}_{side}" for side in ("before", "after") for name in _BESIDE),
)
_FIRST, _N_UNITS = _RANGE_FIELDS.index("first"), _RANGE_FIELDS.index("n_units")


class Candidates(NamedTuple):
    """A candidate's members are the `size` rows of `members` from `first_member` on."""

    described: pl.DataFrame
    members: pl.DataFrame

    def packed(self, sequences: Sequences) -> Members:
        return Members.of(self.described["first_member"], self.described["size"], self.members, sequences)

    def features(self) -> pl.DataFrame:
        return self.described.drop("range", "first_member", "model_id", "first", "last").cast(pl.Float32)


def candidates(
    models: Sequence[Searched],
    chances: np.ndarray,
    sequences: Sequences,
    walls: Walls,
    copies: np.ndarray,
    limits: cuts.Limits,
) -> Candidates:
    """`chances` has the network's outputs for the bins of all the models, end to end."""
    all_ranges, all_members, n_ranges = [], [], 0
    for model, own in zip(models, np.split(chances, np.cumsum([len(model.bins) for model in models])), strict=False):
        for ranges, members in _cut(model, own, sequences.residues, limits):
            members[:, cuts.RANGE] += n_ranges
            n_ranges += len(ranges)
            all_ranges.append(ranges)
            all_members.append(members)
    members = np.concatenate(all_members)
    members = members[np.lexsort((-members[:, cuts.STRENGTH], members[:, cuts.RANGE]))]
    starts, stops = np.ascontiguousarray(members[:, [cuts.START, cuts.STOP]].T, np.int64)
    sequence, (firsts, lasts) = sequences.at(starts), walls.around(starts, stops)
    found = levels.levels(members, starts - firsts, lasts - stops, sequence, copies)
    of_ranges = np.concatenate(all_ranges)[found[:, 0].astype(np.int64)]
    length, size = pl.col("last") - pl.col("first"), pl.col("size")
    described = pl.DataFrame(np.hstack([found, of_ranges]), [*levels.FIELDS, *_RANGE_FIELDS], orient="row")
    described = described.with_columns(
        pl.col("model_id", "first", "last", "first_member", "size", "n_sure").cast(pl.Int64),
        length=length,
        seed_share=pl.col("n_seeds") / size,
        sure_share=size / pl.col("n_sure").clip(1),
        loose_share=size / pl.col("n_loose"),
        model_share=length / pl.col("model_length"),
        weakest_per_column=pl.col("weakest") / length,
        **{
            f"{kind}_excess": pl.col(f"{kind}_track_depth") * 255 / DEPTH_STEPS - size.log(2)
            for kind in ("pair", "large")
        },
    )
    located = {
        "sequence_id": sequence,
        "start": starts - sequences.starts[sequence],
        "stop": stops - sequences.starts[sequence],
    }
    strengths = members[:, cuts.STRENGTH].astype(np.float32)
    return Candidates(described, pl.DataFrame(located).cast(pl.Int32).with_columns(strength=strengths))


def _has_units(repeat: np.ndarray, rows: np.ndarray) -> bool:
    """A coiled coil or a biased stretch has a period too, but its turns are not domains."""
    consensus = rows[int(repeat[periods.FIRST]) : int(repeat[periods.LAST]), CONSENSUS].copy()
    return repeat[periods.PERIOD] >= MIN_UNIT and in_coiled_coil(consensus).mean() < MAX_COILED


def _cut(
    model: Searched, chances: np.ndarray, residues: np.ndarray, limits: cuts.Limits
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Rows of _RANGE_FIELDS with their members: first of the plain ranges, then of each register of each repeat."""
    at_places = np.ascontiguousarray(chances[FLANK_BINS : len(chances) - FLANK_BINS + 1].T)
    running = np.cumsum(np.hstack([model.bins[:, : len(CHANNELS)], chances]), axis=0)

    def described(ranges: np.ndarray) -> np.ndarray:
        first, last = (FLANK_BINS - 1 - -ranges // BIN).T
        whole = np.full((len(ranges), 4), (model.model_id, model.n_seeds, len(model.rows), 1))
        inside = (running[last] - running[first])[:, _ALONG_CHANNELS] / (last - first)[:, None]
        before, after = running[first] - running[first - FLANK], running[last + FLANK] - running[last]
        ends = cuts.describe_ends(at_places, ranges, model.steps, limits.min_peak)
        return np.hstack([whole, ranges, ends, inside, before[:, _BESIDE_CHANNELS], after[:, _BESIDE_CHANNELS]])

    def members_of(ranges: np.ndarray, strengths: np.ndarray) -> np.ndarray:
        return cuts.range_members(
            model.rows, ranges, model.paths, model.bits, strengths, model.firsts, model.lasts, residues
        )

    ranges = cuts.likely_ranges(at_places, model.steps, limits)
    yield described(ranges), members_of(ranges, model.strengths)
    for repeat in filter(lambda repeat: _has_units(repeat, model.rows), model.repeats):
        units = periods.units_of(repeat, model.steps, at_places[cuts.STARTING], at_places[cuts.STOPPING])
        for register in np.unique(units[:, 0]):
            ranges = np.ascontiguousarray(units[units[:, 0] == register, 1:])
            if len(ranges) > 1:
                # A unit is too short to be significant alone, so it only has to add to a hit that is.
                members = members_of(ranges, model.bits)
                members = members[members[:, cuts.COVER] >= MIN_UNIT_COVER]
                of_hits = model.strengths[members[:, cuts.HIT].astype(np.int64)]
                members[:, cuts.RANGE], members[:, cuts.STRENGTH] = 0, np.minimum(members[:, cuts.STRENGTH], of_hits)
                unit = described(ranges).mean(axis=0, keepdims=True)
                unit[0, _N_UNITS], unit[0, _FIRST : _FIRST + 2] = len(ranges), ranges[len(ranges) // 2]
                yield unit, members
