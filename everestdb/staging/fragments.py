"""What remote relatives say of fragments: which ends are cut, and whether whole proteins make a fragment needless."""

from collections.abc import Callable

import numpy as np
import polars as pl

from everestdb.engine import search
from everestdb.kernels import profiles
from everestdb.kernels.alphabet import LETTERS, Sequences
from everestdb.kernels.fitting import evenly
from everestdb.staging.contract import Step, parameter, parameters

EFFORT = search.Effort(max_evalue=1e-3, shapes=1, chance_windows=50.0, depth=6)
FULL_RESIDUES = 3_000_000
SAMPLE = 500
MIN_CUT_IN_SAMPLE = 10
REACH = 8  # An alignment that comes this close to a sequence's end could have gone on.
NEAR_END = 40  # One that stops further from it says nothing of it.
GOES_ON = 25  # A relative with this many more residues on one side does not end at the same place.


@parameters("fragments")
class Fragments:
    min_unmarked_share: float = parameter(
        0.15, "Of those with relatives. Where fewer look cut, most that do are whole, and show a domain's end.", most=1
    )
    nearly_whole: float = parameter(
        0.7, "A fragment with this much of its only whole relative cuts little off, and their family needs it.", most=1
    )
    max_uncovered: int = parameter(
        40, "Residues at either end of a fragment that may not align. More could be a domain."
    )


def cut_ends(step: Step, sequences: Sequences, among: np.ndarray, unmarked: np.ndarray, rule: Fragments) -> np.ndarray:
    """By sequence, whether its start and its end are cut. Only the `unmarked` are judged, by relatives in `among`."""
    is_cut, ids = np.zeros((len(among), 2), bool), np.flatnonzero(unmarked)
    sample = ids[evenly(len(ids), SAMPLE)] if len(ids) else ids
    judged = _searched(step, _ends, sample, sequences, among, EFFORT)
    if judged[:, 1:].any(axis=1).sum() >= max(MIN_CUT_IN_SAMPLE, rule.min_unmarked_share * len(judged)):
        rest = _searched(step, _ends, np.setdiff1d(ids, sample), sequences, among, _quick(sequences, among))
        judged = np.concatenate([judged, rest])
        is_cut[judged[:, 0]] = judged[:, 1:]
    return is_cut


def whole_relatives(
    step: Step, sequences: Sequences, whole: np.ndarray, partial: np.ndarray, rule: Fragments
) -> np.ndarray:
    """For each `partial` sequence that `whole` ones make needless, the closest of those. Any other has itself."""
    chosen, ids = np.arange(len(whole)), np.flatnonzero(partial)
    fragments, closest, is_needless = _searched(
        step, _covering, ids, sequences, whole, _quick(sequences, whole), rule
    ).T
    chosen[fragments] = np.where(is_needless, closest, fragments)
    return chosen


def _quick(sequences: Sequences, among: np.ndarray) -> search.Effort:
    """Only the closest relatives count, and few seeds find those."""
    return EFFORT.thinned(int(sequences.lengths[among].sum()), FULL_RESIDUES)


def _searched(
    step: Step,
    judge: Callable[..., np.ndarray],
    ids: np.ndarray,
    sequences: Sequences,
    among: np.ndarray,
    *more: object,
) -> np.ndarray:
    ids = ids[(sequences.lengths[ids] <= profiles.MAX_COLUMNS) & among.any()]
    if not len(ids):
        return np.empty((0, 3), np.int64)
    columns = search.task_columns(int(sequences.lengths[among].sum()))
    tasks = [ids[task.start : task.stop] for task in search.tasks(sequences.lengths[ids], columns, multiple=1)]
    # The others stay, without residues, so that ids are indices.
    relatives = sequences.stretches(np.arange(len(among)), np.zeros(len(among), np.int64), sequences.lengths * among)
    return np.concatenate(list(step.map(judge, tasks, sequences, relatives, *more)))


def _ends(ids: np.ndarray, sequences: Sequences, relatives: Sequences, effort: search.Effort) -> np.ndarray:
    """Rows of sequence, cut start and cut end. The relatives that go on must outweigh those that end there too."""

    def is_cut(side: str) -> pl.Expr:
        left_out, longer_by = pl.col(side), pl.col(f"its_{side}") - pl.col(side)
        goes_on = (left_out <= REACH) & (longer_by >= GOES_ON)
        ends_there = (left_out <= NEAR_END) & (longer_by.abs() < GOES_ON)
        return ((goes_on.cast(pl.Int8) - ends_there.cast(pl.Int8)) * pl.col("strength")).sum().alias(side) > 0

    judged = _alignments(ids, sequences, relatives, effort).group_by("query").agg(is_cut("before"), is_cut("after"))
    rows = judged.cast(pl.Int64).to_numpy(writable=True)
    rows[:, 1] &= sequences.residues[sequences.starts[rows[:, 0]]] != LETTERS.index("M")
    return rows


def _covering(
    ids: np.ndarray, sequences: Sequences, relatives: Sequences, effort: search.Effort, rule: Fragments
) -> np.ndarray:
    """Rows of sequence, the closest relative that covers it, and whether that can stand for it."""
    covering = _alignments(ids, sequences, relatives, effort).filter(
        pl.max_horizontal("before", "after") <= rule.max_uncovered
    )
    closest_first = covering.sort("strength", "relative", descending=True).group_by("query")
    is_needless = (pl.n_unique("relative") > 1) | (pl.first("its_share") < rule.nearly_whole)
    return closest_first.agg(pl.first("relative"), is_needless=is_needless).cast(pl.Int64).to_numpy()


def _alignments(ids: np.ndarray, sequences: Sequences, relatives: Sequences, effort: search.Effort) -> pl.DataFrame:
    """With the residues that each leaves out on either side, of the query and of its relative."""
    queries = profiles.Profiles.of([profiles.from_sequence(sequences.codes(k)) for k in ids])
    hits = search.find(queries, relatives, int(relatives.lengths.sum()), effort)
    query, relative = ids[hits["profile"].to_numpy()], hits["sequence_id"].to_numpy()
    return hits.select(
        "strength",
        query=pl.Series(query),
        relative="sequence_id",
        before="first_column",
        after=pl.Series(sequences.lengths[query]) - pl.col("last_column"),
        its_before="start",
        its_after=pl.Series(sequences.lengths[relative]) - pl.col("stop"),
        its_share=(pl.col("stop") - pl.col("start")) / pl.Series(relatives.lengths[relative]),
    ).filter(pl.col("query") != pl.col("relative"))
