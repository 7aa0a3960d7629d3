"""What the stages of known families share."""

import polars as pl

from everestdb.library import competition, stretches
from everestdb.staging.contract import parameter, parameters

RECORD = ("family", "sequence_id", "start", "stop", "role")
IS_GIVEN, IS_MEMBER = pl.col("role") == "given", pl.col("role") != "rest"


@parameters("known")
class Belonging:
    """When a stretch is a known family's, and no new family's."""

    min_length: int = parameter(
        15, "Less of a stretch than this, clear of known domains, is only a ragged end.", least=1
    )
    max_evalue: float = parameter(1e-5, "A missed member gets a known name, and thousands of families look for one.")
    min_aligned: float = parameter(
        0.5, "Of a missed member. With less aligned, it only shares a part, such as a domain inserted in both.", most=1
    )
    rest_gap: int = parameter(60, "A part of a known family this near to a given domain of it is the rest of that.")
    rest_share: float = parameter(0.6, "With more of the family's length it is another domain, as in a repeat.", most=1)
    min_on_known: float = parameter(
        0.3, "A new family with this share of its domains on one known family's is that family.", most=1
    )
    max_flank: int = parameter(30, "A new family this short that always touches one known family is the rest of that.")
    small_family: int = parameter(
        12, "Without its neighbours, a smaller new family is often found in parts. The largest takes them in."
    )


def inferred(found: pl.DataFrame, known: pl.DataFrame, models: pl.DataFrame, belonging: Belonging) -> pl.DataFrame:
    """Rows of `known_records` for the free parts of voted domains that match known families. Rivals compete first."""
    length = pl.col("stop") - pl.col("start")
    aligned = pl.min_horizontal("stop", "aligned_stop") - pl.max_horizontal("start", "aligned_start")
    free = stretches.cut_to_free(found.with_columns(whole=length), known, belonging.min_length)
    rests = (
        stretches.meetings(free, known.filter(IS_GIVEN), belonging.rest_gap)
        .join(models.select("family", "length"), "family")
        .filter(pl.col("family") == pl.col("known_family"), length < belonging.rest_share * pl.col("length"))
    )
    is_rest = pl.int_range(pl.len(), dtype=pl.UInt32).is_in(rests["row"].implode())
    free = free.with_columns(role=pl.when(is_rest).then(pl.lit("rest")).otherwise(pl.lit("missed_member")))
    free = free.filter(~IS_MEMBER | (aligned >= belonging.min_aligned * pl.col("whole")))
    return competition.winners(free.unique(RECORD[:4], maintain_order=True), within_clans=False).select(RECORD)
