"""Judge families against reference families.

Both sides are frames of `protein`, `seq_start`, `seq_end` and `family`. Under the paper's rule a domain finds a
reference domain when they share 80% of the shorter, which accepts fragments and whole proteins. Under the strict
rule they must share half of their union, and a domain that meets reference domains without doing so is an error.
"""

from dataclasses import dataclass

import polars as pl

from everestdb.known.diagrams import MIN_MEMBERS, Diagrams, score_diagrams
from everestdb.known.overlaps import numbered, overlaps

RULES = ("paper", "strict")
GOOD = 0.75  # A pair of families is good when selectivity and sensitivity both reach this.

_SHORTER = pl.min_horizontal("length", "other_length")
_MEETS = pl.col("overlap") >= 0.8 * _SHORTER
_COINCIDES = pl.col("jaccard") >= 0.5
_MEASURES = ("selectivity", "sensitivity", "score", "good")


@dataclass(frozen=True)
class Evaluation:
    """`figures` holds counts and percentages. The frames have a row per family and per reference family, with its
    best partner and their selectivity, sensitivity, score and verdict under each rule. `diagrams` judges single
    domains."""

    figures: dict[str, float]
    families: pl.DataFrame
    reference_families: pl.DataFrame
    diagrams: Diagrams

    def judged_means(self) -> dict[str, float]:
        """Mean selectivity, sensitivity and score under each rule, over the families that count towards accuracy."""
        means = (
            pl.col(f"{rule}_{measure}").fill_null(0).filter(pl.col(f"{rule}_good").is_not_null()).mean().fill_null(0)
            for rule in RULES
            for measure in ("selectivity", "sensitivity", "score")
        )
        return self.families.filter(pl.col("n_domains") >= MIN_MEMBERS).select(means).row(0, named=True)


def evaluate(
    domains: pl.DataFrame, reference: pl.DataFrame, resolved: pl.DataFrame | None = None, min_members: int = MIN_MEMBERS
) -> Evaluation:
    """Coverage, accuracy and redundancy of `domains`, and the rows behind them.

    Before those come the figures of `score_diagrams`, with `min_members`, for `resolved` or else for `domains`.
    """
    diagrams = score_diagrams(domains if resolved is None else resolved, reference, min_members)
    domains, reference = numbered(domains), numbered(reference)
    meetings = overlaps(domains, reference)
    families = _sizes(domains)
    known = (
        reference.with_columns(hetero=pl.col("family").n_unique().over("protein") > 1)
        .group_by(reference_family="family")
        .agg(n_domains=pl.len(), hetero=pl.col("hetero").any())
    )
    repeated = overlaps(domains, domains).filter(pl.col("id") != pl.col("other_id"), pl.col("jaccard") >= 0.8)
    countable = pl.col("n_domains") >= MIN_MEMBERS
    figures = diagrams.figures | {
        "families": families.filter(countable).height,
        "domains": domains.height,
        "redundant": _percentage(domains["id"].is_in(repeated["id"].implode())),
    }
    for rule in RULES:
        pairs = _family_pairs(meetings, reference, rule)
        good = f"{rule}_good"
        families = families.join(_best(pairs, "family", "reference_family", rule), on="family", how="left")
        met = pl.col("family").is_in(
            meetings.filter(_MEETS if rule == "paper" else _MEETS | _COINCIDES)["family"].implode()
        )
        families = families.with_columns(pl.when(met).then(pl.col(good).fill_null(False)).alias(good))
        known = known.join(_best(pairs, "reference_family", "family", rule), on="reference_family", how="left")
        known = known.with_columns(pl.col(good).fill_null(False))
        figures[f"{rule}_coverage"] = _percentage(known.filter(countable)[good])
        figures[f"{rule}_hetero_coverage"] = _percentage(known.filter(countable, "hetero")[good])
        figures[f"{rule}_accuracy"] = _percentage(families.filter(countable)[good].drop_nulls())
    return Evaluation(figures, families.sort("family"), known.sort("reference_family"), diagrams)


def best_matches(domains: pl.DataFrame, reference: pl.DataFrame) -> pl.DataFrame:
    """A row per family that finds a reference family: its best by the paper's rule."""
    reference = numbered(reference)
    pairs = _family_pairs(overlaps(numbered(domains), reference), reference, "paper")
    best = _best(pairs, "family", "reference_family", "paper")
    return best.drop("paper_good").rename(lambda name: name.removeprefix("paper_")).sort("family")


def _sizes(domains: pl.DataFrame) -> pl.DataFrame:
    return domains.group_by("family").agg(n_domains=pl.len())


def _family_pairs(meetings: pl.DataFrame, reference: pl.DataFrame, rule: str) -> pl.DataFrame:
    """Each family against each reference family that it finds (EVEREST equations 1 to 3)."""
    found = meetings.filter(_MEETS if rule == "paper" else _COINCIDES)
    # Empty under the paper's rule, where every domain that meets a reference domain finds it.
    misplaced = meetings.filter(_MEETS).join(found, on="id", how="anti").group_by("family").agg(pl.col("id").n_unique())
    shared, n_known = pl.col("shared"), pl.col("n_domains")
    n_projected = shared.sum().over("family") + pl.col("id").fill_null(0)
    return (
        found.group_by("family", reference_family="other_family")
        .agg(shared=pl.col("other_id").n_unique())
        .join(_sizes(reference), left_on="reference_family", right_on="family")
        .join(misplaced, on="family", how="left")
        .select(
            "family",
            "reference_family",
            selectivity=shared / n_projected,
            sensitivity=shared / n_known,
            score=shared / (n_projected + n_known - shared),
            good=(shared >= GOOD * n_projected) & (shared >= GOOD * n_known),
        )
    )


def _best(pairs: pl.DataFrame, side: str, partner: str, rule: str) -> pl.DataFrame:
    ranked = pairs.sort("score", "good", partner, descending=[True, True, False])
    return ranked.unique(side, keep="first").select(side, pl.col(partner, *_MEASURES).name.prefix(f"{rule}_"))


def _percentage(flags: pl.Series) -> float:
    return round(100 * int(flags.sum()) / len(flags), 1) if len(flags) else 0.0
