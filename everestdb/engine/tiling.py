"""How sure each domain is, which family gets a stretch that several want, and where two neighbours meet."""

import json

import numpy as np
import polars as pl

from everestdb import trained
from everestdb.kernels.members import Members, choose

MAX_OVERLAP = 0.5  # Of the shorter of two domains.
UNALIGNED_CLAIM = 0.3  # On a residue past a domain's local alignment, against 1 on a residue within it.


def log_odds(chance: pl.Expr) -> pl.Expr:
    return (chance.clip(0.01, 0.99) / (1 - chance.clip(0.01, 0.99))).log()


def calibrated(name: str, traits: pl.DataFrame) -> pl.Series:
    """By one of the shipped logistic models, of a `family` or of a `domain`."""
    weights = json.loads(trained.confidence_file().read_text())[name]
    total = weights.pop("intercept", 0) + pl.sum_horizontal(pl.col(trait) * weights[trait] for trait in weights)
    return traits.select(confidence=(1 / (1 + (-total).exp())).cast(pl.Float32)).to_series()


def domain_traits(domains: pl.DataFrame) -> pl.DataFrame:
    """What a domain's own confidence rests on. The rows come with their family's `confidence`."""

    def counted(step: str) -> pl.Expr:
        runs = pl.col("cigar").str.extract_all(rf"\d+{step}")
        return runs.list.eval(pl.element().str.head(-1).cast(pl.Int32)).list.sum()

    length = pl.col("stop") - pl.col("start")
    matched = length - counted("I")
    aligned = (pl.col("aligned_stop") - pl.col("aligned_start")).fill_null(length)
    return domains.select(
        family=log_odds(pl.col("confidence")),
        length_error=(length / (matched + counted("D"))).log().abs(),
        unaligned=1 - aligned / length,
        bits=pl.col("bit_score").clip(1).log(),
        length=length.log(),
    )


def rated(domains: pl.DataFrame) -> pl.DataFrame:
    """With each domain's own `confidence` in place of its family's."""
    return domains.with_columns(calibrated("domain", domain_traits(domains)))


def winners(domains: pl.DataFrame) -> pl.DataFrame:
    return tiled(rated(domains))


def tiled(domains: pl.DataFrame) -> pl.DataFrame:
    """Where rated domains overlap, the one that fits best for its length, allowing for its confidence.

    They come back by position, with `resolved_start` and `resolved_stop` meeting within any small overlap.
    """
    merit = pl.col("bit_score") / (pl.col("stop") - pl.col("start")) ** 0.75 * pl.col("confidence").sqrt()
    ranked = domains.sort(-merit, "start", "stop", "cigar", maintain_order=True)
    # The sequences end to end, each as long as its domains need.
    ids, starts, stops = (ranked[name].to_numpy().astype(np.int64) for name in ("sequence_id", "start", "stop"))
    lengths = np.zeros(ids.max(initial=0) + 1, np.int64)
    np.maximum.at(lengths, ids, stops)
    origins, order = (np.cumsum(lengths) - lengths)[ids], np.arange(len(ranked))
    singly = Members(order, np.ones_like(order), origins + starts, origins + stops)
    kept = ranked.filter(choose(singly, order, True, MAX_OVERLAP, 0.0)).sort("sequence_id", "start")
    joints = _joints(kept)
    return kept.with_columns(
        resolved_start=pl.max_horizontal("start", joints.shift()), resolved_stop=pl.min_horizontal("stop", joints)
    )


def _joints(domains: pl.DataFrame) -> pl.Series:
    """Where each domain gives way to the next, or null if they do not overlap.

    Each claims a residue by its confidence, and less past its alignment. The joint leaves the most claims met.
    """
    claims = {
        "start": pl.col("start").shift(-1),
        "stop": pl.col("stop"),
        "own_edge": pl.coalesce("aligned_stop", "stop"),
        "next_edge": pl.coalesce("aligned_start", "start").shift(-1),
        "own": pl.col("confidence"),
        "next": pl.col("confidence").shift(-1),
        "is_neighbour": pl.col("sequence_id") == pl.col("sequence_id").shift(-1),
    }
    residue = pl.col("residue")
    own = pl.col("own") * pl.when(residue < pl.col("own_edge")).then(1).otherwise(UNALIGNED_CLAIM)
    theirs = pl.col("next") * pl.when(residue >= pl.col("next_edge")).then(1).otherwise(UNALIGNED_CLAIM)
    # The first's claim only falls along the overlap and the second's only rises, so its share is one run.
    shares = (
        domains.select(**claims)
        .with_row_index()
        .filter("is_neighbour", pl.col("start") < pl.col("stop"))
        .with_columns(residue=pl.int_ranges("start", "stop"))
        .explode("residue")
        .group_by("index")
        .agg(joint=(pl.col("start").first() + (own > theirs).sum()).cast(pl.Int32))
    )
    return pl.repeat(None, len(domains), dtype=pl.Int32, eager=True).scatter(shares["index"], shares["joint"])
