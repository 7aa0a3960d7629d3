"""Before families compete, they give way to the known ones. A pick that is a known family's is reported as that."""

from collections.abc import Iterator

import polars as pl

from everestdb.library import stretches
from everestdb.staging.contract import Output, Step, stage
from everestdb.staging.known import IS_GIVEN, IS_MEMBER, RECORD, Belonging, inferred

TOUCHING_GAP, ALWAYS = 10, 0.9
_LENGTH = pl.col("stop") - pl.col("start")


@stage(
    reads=["voted_domains", "domain_records", "known_records", "known_models"],
    writes=["voted_domains", "domain_records", "known_records"],
)
def defer(step: Step, belonging: Belonging) -> Iterator[Output]:
    known = step.read("known_records")
    voted = step.read("all_voted").with_columns(n_voted=pl.len().over("pick_id"))
    existing = stretches.mostly_free(step.read("all_domains"), known)
    taken = pl.concat([known.select(RECORD), existing.select(RECORD[:4])], how="diagonal_relaxed")

    same = _same_families(voted, known, belonging)
    members = inferred(voted.join(same, "pick_id", maintain_order="left"), taken, step.read("known_models"), belonging)
    voted, taken = voted.join(same, "pick_id", "anti"), pl.concat([taken, members], how="diagonal_relaxed")
    flanks = _flanks(voted, known, belonging)
    rests = stretches.cut_to_free(flanks.with_columns(role=pl.lit("rest")), taken, 1).select(RECORD)
    new = pl.concat([members, rests], how="vertical_relaxed").unique().sort(RECORD)
    yield "known_records", new

    known = pl.concat([known.select(RECORD), new], how="vertical_relaxed")
    voted = stretches.mostly_free(voted.join(flanks, "pick_id", "anti"), known).drop("n_voted")
    step.delete("voted_domains")
    yield "voted_domains", voted.join(_parts(voted, belonging), "pick_id", "anti", maintain_order="left")
    step.delete("domain_records")
    yield "domain_records", existing


def _same_families(voted: pl.DataFrame, known: pl.DataFrame, belonging: Belonging) -> pl.DataFrame:
    """pick_id and family, for each pick whose models also find the domains of a known family."""
    return (
        stretches.meetings(voted, known.filter(IS_MEMBER), 0)
        .filter(2 * pl.col("shared") >= _LENGTH)
        .group_by("pick_id", "n_voted", family="known_family")
        .agg(n_on_known=pl.col("row").n_unique())
        .filter(pl.col("n_on_known") >= belonging.min_on_known * pl.col("n_voted"))
        .sort("n_on_known", "family", descending=[True, False])
        .unique("pick_id", keep="first")
        .select("pick_id", "family")
    )


def _flanks(voted: pl.DataFrame, known: pl.DataFrame, belonging: Belonging) -> pl.DataFrame:
    """The domains, with the known `family`, of picks that are too short to stand alone and keep to one side of it."""
    short = voted.filter(_LENGTH.median().over("pick_id") <= belonging.max_flank)
    n_touching = pl.col("row").n_unique().over("pick_id", "known_family", "follows")
    return (
        stretches.meetings(short, known.filter(IS_GIVEN), TOUCHING_GAP)
        .filter(n_touching >= ALWAYS * pl.col("n_voted"))
        .sort("row", "known_family")
        .unique("row", keep="first", maintain_order=True)
        .select("pick_id", "sequence_id", "start", "stop", family="known_family")
    )


def _parts(voted: pl.DataFrame, belonging: Belonging) -> pl.DataFrame:
    """The picks with half of their domains among those of a larger one that is small too."""
    small = voted.with_columns(n=pl.len().over("pick_id")).filter(pl.col("n") < belonging.small_family)
    shared, sizes = pl.col("shared"), small.select(known_family="pick_id", other_n="n").unique()
    return (
        stretches.meetings(small, small.rename({"pick_id": "family"}), 0)
        .join(sizes, "known_family")
        .filter(pl.col("other_n") > pl.col("n"), 2 * shared > _LENGTH + pl.col("known_length") - shared)
        .filter(2 * pl.col("row").n_unique().over("pick_id", "known_family") >= pl.col("n"))
        .select("pick_id")
    )
