"""Remote relations: among the families, where they make clans, and with the models of a library."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import polars as pl

from everestdb.engine import relating, search
from everestdb.kernels.comparing import sharpened
from everestdb.kernels.isoforms import highest_connected
from everestdb.kernels.profiles import Profiles, from_bytes
from everestdb.library.cache import Library
from everestdb.library.relatives import relatives
from everestdb.staging.contract import Output, Step, parameter, parameters, stage

PAIRS_PER_TASK = 5000


@parameters("relate")
class Relating:
    max_evalue: float = parameter(
        0.01, "For one family against all: one in a hundred gets a link by chance.", least=1e-100, most=10
    )
    clan_evalue: float = parameter(1e-4, "Stricter, because one wrong link joins two whole clans.")
    clan_share: float = parameter(
        0.6, "The share of the longer family that must align, or a fusion would join its parts' clans.", most=1
    )


@stage(reads=["family_records", "family_models", "known_families"], writes=["relation_records", "family_clans"])
def relate(step: Step, asked: Relating) -> Iterator[Output]:
    leaders = step.read("leading_models")
    step.delete("relation_records")
    step.delete("family_clans")
    if leaders.is_empty():
        return
    found = among(Profiles.of([from_bytes(stored) for stored in leaders["profile"]]), asked.max_evalue, step.map)
    one, other = leaders[found["query"]], leaders[found["target"]]
    found = found.with_columns(family=one["family"], other_family=other["family"])
    yield "relation_records", found.select("family", "other_family", "evalue", shared="of_shorter")
    is_close = (pl.col("evalue") <= asked.clan_evalue) & (pl.col("of_longer") >= asked.clan_share)
    yield "family_clans", _clans(found.filter(is_close, ~one["is_known"], ~other["is_known"]), leaders["family"])


@stage(reads=["family_records", "family_models", "known_families", "relative_records"], writes=["relative_records"])
def relate_to_library(step: Step, library: Library) -> Iterator[Output]:
    compared = step.read("library_relatives", sha256=library.sha256)
    new = (
        step.read("leading_models").filter(~pl.col("is_known")).join(compared, "family", "anti", maintain_order="left")
    )
    yield "relative_records", relatives(new, library, step.map)


def among(profiles: Profiles, max_evalue: float, mapping: Callable[..., Iterator[Any]]) -> pl.DataFrame:
    """Each related pair once, as `relating.related` gives it."""
    lengths = np.diff(profiles.offsets)
    pairs = (
        pl.concat(mapping(_candidates, search.tasks(lengths), profiles))
        .filter(pl.col("query") != pl.col("target"))
        .select(query=pl.min_horizontal(pl.all()), target=pl.max_horizontal(pl.all()))
        .unique()
        .sort("query", "target")
    )
    tasks, sharp = list(pairs.iter_slices(PAIRS_PER_TASK)) or [pairs], sharpened(profiles)
    return pl.concat(mapping(relating.related, tasks, sharp, sharp, len(lengths), max_evalue))


def _candidates(task: range, profiles: Profiles) -> pl.DataFrame:
    queries = Profiles.of([profiles.one(index) for index in task])
    found = relating.candidates(queries, profiles, len(profiles.rows), relating.MUTUAL)
    return found.with_columns(pl.col("query") + task.start)


def _clans(links: pl.DataFrame, families: pl.Series) -> pl.DataFrame:
    """Families that links join, directly or not. A clan has the number of its first family."""
    ends = np.array(links["query", "target"].to_numpy(), order="C")
    first = highest_connected(ends, -np.arange(len(families)))
    members = np.unique(ends)
    return pl.DataFrame({"family": families[members], "clan": "EC" + families[first[members]].str.slice(2)})
