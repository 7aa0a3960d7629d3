"""Judge domains one by one, as the reader of a protein's diagram meets them. docs/querying.md defines the terms.

Both sides are frames of `protein`, `seq_start`, `seq_end` and `family`. A box is a predicted domain.
"""

from dataclasses import dataclass

import polars as pl

from everestdb.known.overlaps import numbered, overlaps, residues_covered
from everestdb.rules import FITS, REPEAT_DOMAINS_EACH, TOUCHES

MIN_MEMBERS = 5  # Smaller families are too easy to count.
N_LARGEST = 50
FATES = ("placed", "right", "glued", "broken", "missed")

_LENGTH = pl.col("seq_end") - pl.col("seq_start") + 1


@dataclass(frozen=True)
class Diagrams:
    """`figures` holds percentages.

    `known` has each known domain's `fate` (placed, glued, broken or missed), the family that it is `placed_by`,
    whether that is the `right` one, and whether its family is large enough to be `counted`. `boxes` has each box's
    `verdict` (useful, spare, or null off the known domains) and the `known_family` that it places.
    `known_families` has the counted families, most proteins first, with how many domains met each fate.
    """

    figures: dict[str, float]
    known: pl.DataFrame
    boxes: pl.DataFrame
    known_families: pl.DataFrame


def score_diagrams(predicted: pl.DataFrame, reference: pl.DataFrame, min_members: int = MIN_MEMBERS) -> Diagrams:
    """Give it what is drawn, which is `resolved_domains`."""
    boxes, known = numbered(predicted), numbered(reference)
    sizes = (
        known.group_by("family")
        .agg(n_proteins=pl.col("protein").n_unique(), n_domains=pl.len())
        .with_columns(is_repeat=pl.col("n_domains") >= REPEAT_DOMAINS_EACH * pl.col("n_proteins"))
    )
    pairs = overlaps(known, boxes)
    placings = _placings(pairs, sizes.filter("is_repeat"))
    known = _fates(known, pairs, placings).with_columns(counted=pl.len().over("family") >= min_members)
    boxes = _verdicts(boxes, pairs, placings)

    counted = known.filter("counted")
    n_with = {fate: (pl.col("right") if fate == "right" else pl.col("fate") == fate).sum() for fate in FATES}
    families = sizes.join(counted.group_by("family").agg(**n_with), "family").sort(
        "n_proteins", "family", descending=[True, False]
    )
    proteins = counted.group_by("protein").agg(pl.len(), whole=(pl.col("fate") == "placed").all())
    largest, repeats = families.head(N_LARGEST), families.filter("is_repeat")
    shares = {fate: families[fate].sum() / max(1, len(counted)) for fate in FATES} | {
        "boxes": _mean(boxes["verdict"] == "useful"),
        "proteins": _mean(proteins.filter(pl.col("len") > 1)["whole"]),
        "largest": _mean(largest["right"] / largest["n_domains"]),
        "repeats": _mean(repeats["placed"] / repeats["n_domains"]),
    }
    return Diagrams({name: round(100 * float(share), 1) for name, share in shares.items()}, known, boxes, families)


def _placings(pairs: pl.DataFrame, repeat_families: pl.DataFrame) -> pl.DataFrame:
    """The pairs in which the box places the known domain: alone, or with the other units of its family.

    Pfam models some repeats several units at a time, and a box for each unit is as good.
    """
    alone = (
        pairs.filter(pl.col("jaccard") >= FITS)
        .sort("jaccard", "other_id", descending=[True, False])
        .unique("id", keep="first")
    )
    units = (
        pairs.filter(2 * pl.col("overlap") >= pl.col("other_length"))
        .join(repeat_families, "family", "semi")
        .join(alone, "id", "anti")
    )
    runs = (
        residues_covered(units, "id", "length", "other_family")
        .filter(pl.col("n_pairs") > 1, pl.col("covered") / pl.col("length") >= FITS)
        .sort("other_family")
        .unique("id", keep="first")
    )
    return pl.concat([alone, units.join(runs, ["id", "other_family"], "semi")])


def _fates(known: pl.DataFrame, pairs: pl.DataFrame, placings: pl.DataFrame) -> pl.DataFrame:
    placed = placings.unique("id").select("id", "family", placed_by="other_family")
    partners = (
        placed.group_by("family", partner="placed_by")
        .len()
        .sort("len", "partner", descending=[True, False])
        .unique("family", keep="first")
    )
    swallowed = pairs.filter(pl.col("overlap") >= FITS * pl.col("length"), pl.col("other_length") > pl.col("length"))
    fate = (
        pl.when(pl.col("placed_by").is_not_null())
        .then(pl.lit("placed"))
        .when(pl.col("id").is_in(swallowed["id"].implode()))
        .then(pl.lit("glued"))
        .when(pl.col("covered") / _LENGTH >= TOUCHES)
        .then(pl.lit("broken"))
        .otherwise(pl.lit("missed"))
    )
    return (
        known.join(placed.drop("family"), "id", "left")
        .join(residues_covered(pairs, "id"), "id", "left")
        .join(partners, "family", "left")
        .sort("id")
        .select(
            *("protein", "seq_start", "seq_end", "family"),
            fate=fate,
            placed_by="placed_by",
            right=(pl.col("placed_by") == pl.col("partner")).fill_null(False),
        )
    )


def _verdicts(boxes: pl.DataFrame, pairs: pl.DataFrame, placings: pl.DataFrame) -> pl.DataFrame:
    places = placings.sort("id").unique("other_id", keep="first").select(id="other_id", known_family="family")
    verdict = pl.when(pl.col("known_family").is_null()).then(pl.lit("spare")).otherwise(pl.lit("useful"))
    return (
        boxes.join(residues_covered(pairs, "other_id"), left_on="id", right_on="other_id", how="left")
        .join(places, "id", "left")
        .sort("id")
        .select(
            *("protein", "seq_start", "seq_end", "family"),
            verdict=pl.when(pl.col("covered") / _LENGTH >= TOUCHES).then(verdict),
            known_family="known_family",
        )
    )


def _mean(values: pl.Series) -> float:
    return float(values.sum()) / max(1, values.count())
