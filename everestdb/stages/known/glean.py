"""Discovered families look again, in what no family holds. There chance has less room, and known neighbours vouch."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from everestdb import trained
from everestdb.engine import tiling, voting
from everestdb.engine.statistics import MAX_EVALUE
from everestdb.library import stretches
from everestdb.staging.contract import Output, Step, parameter, parameters, stage
from everestdb.staging.sequences import all_masked, search_space

MIN_LEFTOVER = 20
_PLACES = ("start", "stop", "aligned_start", "aligned_stop")


@parameters("known")
class Gleaning:
    leftover_evalue: float = parameter(
        0.05, "Asked of a domain where no family has one, which is a small part of the search.", least=MAX_EVALUE
    )
    min_confidence: float = parameter(0.2, "A less likely family is often biased, and would glean chance hits.", most=1)
    min_beside: int = parameter(2, "With so many members on one side of a known family, it looks there.", least=1)
    max_places: int = parameter(50, "A known family with more leftovers on that side is too common to vouch for any.")
    min_extent: float = parameter(0.5, "So weak a domain must have this share of its model's length.", most=1)


@stage(
    reads=["sequences", "known_records", "domain_records", "family_records", "family_models"],
    writes=["domain_records"],
    trained=lambda round: [trained.confidence_file()],
)
def glean(step: Step, gleaning: Gleaning) -> Iterator[Output]:
    known, domains = step.read("known_records"), step.read("all_domains")
    families = step.read("family_records").select("confidence", set="family")
    leaders = (
        step.read("family_models")
        .with_columns(n_voters=pl.len().over("set"))
        .join(families, "set", maintain_order="left")
        .filter(pl.col("voter") == 0, pl.col("confidence") >= gleaning.min_confidence)
        .with_columns(pl.col("threshold") - np.log2(gleaning.leftover_evalue / MAX_EVALUE))
    )
    sequences, new = all_masked(step), step.read("new_sequences")["sequence_id"]
    whole = pl.DataFrame({"sequence_id": new, "stop": sequences.lengths[new]}).with_columns(start=0)
    taken = pl.concat([known, domains], how="diagonal_relaxed")
    leftovers = stretches.free_runs(whole, taken).filter(pl.col("stop") - pl.col("start") >= MIN_LEFTOVER)
    if leftovers.is_empty() or leaders.is_empty():
        return
    targets = sequences.stretches(*(leftovers[name].to_numpy() for name in ("sequence_id", "start", "stop")))
    vouched = _vouched(domains, leftovers, known, gleaning)
    found = pl.concat(step.map(voting.accepted, voting.voting_tasks(leaders), targets, search_space(step), vouched))
    lying_in = leftovers[found["sequence_id"]]
    found = (
        found.with_columns(pl.col(_PLACES) + lying_in["start"], lying_in["sequence_id"])
        .join(leaders.select("set", "length", "n_voters", "confidence"), "set", maintain_order="left")
        .filter(pl.col("stop") - pl.col("start") >= gleaning.min_extent * pl.col("length"))
        .with_columns(support=1 / pl.col("n_voters"), family="set")
    )
    yield "domain_records", tiling.winners(found.drop("set", "length", "n_voters"))


def _vouched(domains: pl.DataFrame, leftovers: pl.DataFrame, known: pl.DataFrame, gleaning: Gleaning) -> pl.DataFrame:
    """Each `set`, with the number of each leftover that lies beside a known family as some of its members do."""
    side = ["known_family", "follows"]
    habits = stretches.neighbours(domains, known).group_by("family", *side).len()
    places = stretches.neighbours(leftovers, known).filter(pl.len().over(side) <= gleaning.max_places)
    return (
        habits.filter(pl.col("len") >= gleaning.min_beside).join(places, side).select(set="family", sequence_id="row")
    )
