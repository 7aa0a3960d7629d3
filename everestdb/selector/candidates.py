"""Candidate families: a range of a model's columns, and its members down to some strength."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from everestdb.kernels import cuts
from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.members import Members
from everestdb.kernels.tracks import BIN, FLANK_BINS
from everestdb.selector.ends import CHANNELS, n_places
from everestdb.selector.searched import Searched

MIN_DOMAINS = 3
SURE_STRENGTH = 5.0
N_GAPS = 2  # Besides the fixed levels, a range is cut off at this many of the widest gaps in its members' strengths.
FLANK_CHANNELS = ("aligned", "outside", "pair_depth", "model_depth", "hydrophobic")
_FLANK = [CHANNELS.index(name) for name in FLANK_CHANNELS]
_RANGE_FEATURES = (
    "n_seeds",
    "model_length",
    "diversity",
    *CHANNELS,
    *(f"{name}_{side}" for side in ("before", "after") for name in FLANK_CHANNELS),
)


class Candidates(NamedTuple):
    """A candidate's members are the `size` rows of `members` from `first_member` on."""

    described: pl.DataFrame
    members: pl.DataFrame

    def packed(self, sequences: Sequences) -> Members:
        return Members.of(self.described["first_member"], self.described["size"], self.members, sequences)

    def features(self) -> pl.DataFrame:
        return self.described.drop("range", "first_member", "model_id", "first", "last").cast(pl.Float32)


def candidates(
    models: Sequence[Searched], chances: np.ndarray, sequences: Sequences, copies: np.ndarray, limits: cuts.Limits
) -> Candidates:
    """`chances` is by place and side, as `end_features` lays them out."""
    all_ranges, all_members, place, n_ranges = [], [], 0, 0
    for model in models:
        starting, stopping = np.ascontiguousarray(chances[place : place + n_places(model)].T)
        ranges = cuts.likely_ranges(starting, stopping, len(model.rows), limits)
        members = cuts.range_members(
            model.rows, ranges, model.paths, model.bits, model.strengths, model.firsts, model.lasts, sequences.residues
        )
        members[:, cuts.RANGE] += n_ranges
        all_members.append(members)
        all_ranges.append(_describe_ranges(model, ranges))
        place, n_ranges = place + n_places(model), n_ranges + len(ranges)
    names = ["model_id", *cuts.RANGE_FIELDS, "self_similarity", *_RANGE_FEATURES]
    ranges = pl.DataFrame(np.concatenate(all_ranges), names, orient="row").with_row_index("range")
    members = _located(pl.DataFrame(np.concatenate(all_members), cuts.MEMBER_FIELDS, orient="row"), sequences, copies)
    described = (
        _levels(members)
        .join(ranges, "range", maintain_order="left")
        .with_columns(
            pl.col("model_id", "first", "last").cast(pl.Int32),
            length=pl.col("last") - pl.col("first"),
            seed_share=pl.col("n_seeds") / pl.col("size"),
            model_share=(pl.col("last") - pl.col("first")) / pl.col("model_length"),
            weakest_per_column=pl.col("weakest") / (pl.col("last") - pl.col("first")),
            pairs_each=2 ** (pl.col("pair_depth") * 255 / 24) / pl.col("size"),
        )
    )
    return Candidates(described, members.select("sequence_id", "start", "stop", "strength"))


def _describe_ranges(model: Searched, ranges: np.ndarray) -> np.ndarray:
    running = np.cumsum(model.bins[:, : len(CHANNELS)], axis=0)
    first, last = (FLANK_BINS - 1 + np.ceil(ranges[:, [cuts.FIRST, cuts.LAST]] / BIN).astype(np.int64)).T
    inside = (running[last] - running[first]) / (last - first)[:, None]
    before, after = (running[first] - running[first - 8])[:, _FLANK], (running[last + 8] - running[last])[:, _FLANK]
    model_ids, similarity = np.full(len(ranges), model.model_id), cuts.self_similarity(model.rows, ranges)
    whole = np.full((len(ranges), 3), (model.n_seeds, len(model.rows), model.diversity))
    return np.column_stack([model_ids, ranges, similarity, whole, inside, before, after])


def _located(members: pl.DataFrame, sequences: Sequences, copies: np.ndarray) -> pl.DataFrame:
    sequence = sequences.at(members["start"].to_numpy().astype(np.int64))
    return members.with_columns(
        pl.col("range").cast(pl.UInt32),
        pl.col("strength").cast(pl.Float32),
        (pl.col("start", "stop") - sequences.starts[sequence]).cast(pl.Int32),
        sequence_id=sequence.astype(np.int32),
        sequence_length=sequences.lengths[sequence],
        copies=copies[sequence],
    ).sort("range", "strength", descending=[False, True], maintain_order=True)


def _levels(members: pl.DataFrame) -> pl.DataFrame:
    """A row for each prefix of a range's members that is worth judging, with what describes that prefix."""
    strength, length = pl.col("strength"), pl.col("stop") - pl.col("start")
    following = pl.when(pl.col("range") == pl.col("range").shift(-1)).then(strength.shift(-1)).otherwise(0)
    averaged = {
        "mean_strength": (strength + 1).log(),
        "mean_cover": pl.col("cover"),
        "mean_length": length.log(),
        "mean_square_length": length.log() ** 2,
        "bits_per_residue": pl.col("bits") / length,
        "partial_share": pl.col("cover") < 0.7,
        "weak_share": strength < 10,
        "sequence_share": length / pl.col("sequence_length"),
        "residues_before": (pl.col("start") + 10).log(),
        "residues_after": (pl.col("sequence_length") - pl.col("stop") + 10).log(),
        "runs_on_before": pl.col("runs_on_before") > 10,
        "runs_on_after": pl.col("runs_on_after") > 10,
        "sequences_each": (pl.col("range").cast(pl.Int64) * 2**31 + pl.col("sequence_id")).is_first_distinct(),
        "copies_each": pl.col("copies"),
    }
    ranked = members.with_row_index("row").with_columns(
        **{name: value.cast(pl.Float64) for name, value in averaged.items()},
        gap=((strength + 10) / (following + 10)).log(),
        following=following,
    )
    ranked = ranked.with_columns(
        pl.col(*averaged).cum_sum().over("range"),
        first_member=pl.col("row").min().over("range"),
        n_loose=pl.len().over("range"),
        n_sure=(strength >= SURE_STRENGTH).sum().over("range"),
        strongest=strength.max().over("range"),
    ).with_columns(size=(pl.col("row") - pl.col("first_member") + 1).cast(pl.Int64))
    ranked = ranked.filter(pl.col("copies_each") >= MIN_DOMAINS, pl.col("size") >= 2, strength >= 2)
    widest = pl.col("gap").rank("ordinal", descending=True).over("range")
    return (
        ranked.with_columns(gap_rank=widest)
        .filter((pl.col("gap_rank") <= N_GAPS) | (pl.col("size") == pl.col("n_sure")) | (pl.col("following") < 2))
        .with_columns(pl.col(*averaged) / pl.col("size"))
        .select(
            "range", "first_member", "size", "n_sure", "gap", "gap_rank", "following", "strongest",
            *(name for name in averaged if name != "mean_square_length"),
            length_spread=(pl.col("mean_square_length") - pl.col("mean_length") ** 2).clip(0).sqrt(),
            weakest=strength,
            sure_share=pl.col("size") / pl.col("n_sure").clip(1),
            loose_share=pl.col("size") / pl.col("n_loose"),
        )
    )  # fmt: skip
