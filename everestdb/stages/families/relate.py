"""Remote relations: among the families, where they make clans, and with the models of a library."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import polars as pl

from everestdb import trained
from everestdb.engine import context, relating, search
from everestdb.kernels.isoforms import highest_connected
from everestdb.kernels.profiles import Profiles, from_bytes
from everestdb.library.cache import Library
from everestdb.library.relatives import relatives
from everestdb.staging.contract import Output, Step, parameter, parameters, stage

PAIRS_PER_TASK = 5000
RELATION = ("family", "other_family", "evalue", "shared")


@parameters("relate")
class Relating:
    max_evalue: float = parameter(
        0.01, "For one family against all: one in a hundred gets a link by chance.", least=1e-100, most=10
    )
    clan_evalue: float = parameter(1e-4, "Stricter, because one wrong link joins two whole clans.")
    clan_share: float = parameter(
        0.6, "The share of the longer family that must align, or a fusion would join its parts' clans.", most=1
    )


@stage(
    reads=["family_records", "family_models", "known_families"],
    writes=["relation_records", "family_clans"],
    trained=lambda round: [trained.context_file()],
)
def relate(step: Step, asked: Relating) -> Iterator[Output]:
    leaders = step.read("leading_models")
    step.delete("relation_records")
    step.delete("family_clans")
    if leaders["is_known"].all():
        return
    found = relations(leaders, ~leaders["is_known"], asked.max_evalue, step.map)
    yield "relation_records", found.select(RELATION)
    one, other = leaders[found["query"]], leaders[found["target"]]
    is_close = (pl.col("evalue") <= asked.clan_evalue) & (pl.col("of_longer") >= asked.clan_share)
    yield "family_clans", _clans(found.filter(is_close, ~one["is_known"], ~other["is_known"]), leaders["family"])


@stage(
    reads=["family_records", "family_models", "known_families", "relative_records"],
    writes=["relative_records"],
    trained=lambda round: [trained.context_file()],
)
def relate_to_library(step: Step, library: Library) -> Iterator[Output]:
    compared = step.read("library_relatives", sha256=library.sha256)
    new = (
        step.read("leading_models").filter(~pl.col("is_known")).join(compared, "family", "anti", maintain_order="left")
    )
    yield "relative_records", relatives(new, library, step.map)


def relations(
    leaders: pl.DataFrame, is_new: pl.Series, max_evalue: float, mapping: Callable[..., Iterator[Any]]
) -> pl.DataFrame:
    """As `among` for rows of family and profile, with the columns of RELATION."""
    profiles = Profiles.of([from_bytes(stored) for stored in leaders["profile"]])
    found = among(profiles, np.flatnonzero(is_new), max_evalue, mapping)
    one, other = (leaders["family"].gather(found[side]) for side in relating.PAIR)
    return found.with_columns(family=one, other_family=other, shared="of_shorter")


def among(own: Profiles, new: np.ndarray, max_evalue: float, mapping: Callable[..., Iterator[Any]]) -> pl.DataFrame:
    """Each related pair that has one of the `new` profiles, once, as `relating.related` gives it."""
    views, lengths = context.of_own(own, new), np.diff(own.offsets)
    passed = mapping(_candidates, [new[task] for task in search.tasks(lengths[new])], views.soft)
    pairs = (
        pl.concat([relating.PAIR.to_frame(), *passed])
        .filter(pl.col("query") != pl.col("target"))
        .select(query=pl.min_horizontal(pl.all()), target=pl.max_horizontal(pl.all()))
        .unique()
        .sort("query", "target")
    )
    views = context.of_own(own, np.setdiff1d(pairs.to_numpy(), new), views)
    tasks = list(pairs.iter_slices(PAIRS_PER_TASK)) or [pairs]
    return pl.concat(mapping(relating.related, tasks, views, views, relating.MUTUAL, len(lengths), max_evalue))


def _candidates(task: np.ndarray, profiles: Profiles) -> pl.DataFrame:
    queries = Profiles.of([profiles.one(index) for index in task])
    found = relating.candidates(queries, profiles, len(profiles.rows), relating.MUTUAL.effort)
    return found.with_columns(query=task[found["query"].to_numpy()])


def _clans(links: pl.DataFrame, families: pl.Series) -> pl.DataFrame:
    """Families that links join, directly or not. A clan has the number of its first family."""
    ends = np.array(links["query", "target"].to_numpy(), order="C")
    first = highest_connected(ends, -np.arange(len(families)))
    members = np.unique(ends)
    return pl.DataFrame({"family": families[members], "clan": "EC" + families[first[members]].str.slice(2)})
