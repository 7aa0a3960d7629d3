"""The over-extension test of Gonzalez and Pearson (2010): how a trial is drawn, and how its hits are judged."""

import random
from typing import NamedTuple

import polars as pl

N_QUERIES = 50
MIN_PROTEINS, MIN_LENGTH = 25, 120
MIN_WITH_NEIGHBOURS = 5  # Proteins that also have a domain of another clan, for alignments to run into.


class Trial(NamedTuple):
    queries: dict[str, str]  # By family: one of its domains, between the halves of a shuffled copy.
    real: dict[str, str]  # The proteins that have these families.
    shuffled: dict[str, str]
    clans: dict[str, str]  # Of the queries; no two are the same.
    domains: pl.DataFrame  # On the real proteins.


def draw(sequences: dict[str, str], domains: pl.DataFrame, seed: int) -> Trial:
    chance = random.Random(seed)
    domains = domains.with_columns(length=pl.col("end") - pl.col("start") + 1)
    usual = pl.col("length").median()
    suitable = (
        domains.with_columns(has_neighbours=pl.col("clan").n_unique().over("protein") > 1)
        .group_by("family")
        .agg(
            pl.col("clan").first(),
            whole=pl.struct("protein", "start", "end").filter(pl.col("length") >= usual),
            suits=(pl.col("protein").n_unique() >= MIN_PROTEINS)
            & (usual >= MIN_LENGTH)
            & (pl.col("protein").filter("has_neighbours").n_unique() >= MIN_WITH_NEIGHBOURS),
        )
        .sort("family")
        .rows()
    )
    queries: dict[str, str] = {}
    clans: dict[str, str] = {}
    for family, clan, whole, suits in chance.sample(suitable, len(suitable)):
        if suits and clan not in clans.values() and len(queries) < N_QUERIES:
            protein, start, end = chance.choice(whole).values()
            domain = sequences[protein][start - 1 : end]
            flanks, half = _shuffled(domain, chance), len(domain) // 2
            queries[family], clans[family] = flanks[:half] + domain + flanks[half:], clan
    names = domains.filter(pl.col("family").is_in(list(queries)))["protein"].unique().sort()
    return Trial(
        queries,
        {name: sequences[name] for name in names},
        {f"shuffled_{name}": _shuffled(sequences[name], chance) for name in names},
        clans,
        domains.filter(pl.col("protein").is_in(names.implode())),
    )


def judge(trial: Trial, hits: pl.DataFrame) -> dict[str, float]:
    """Percentages, in which queries weigh the same. `hits` has query, protein, seq_start and seq_end.

    A hit that lies mostly on nothing labelled, and nowhere on the query's clan, is not judged.
    """
    low, high = pl.max_horizontal("seq_start", "start"), pl.min_horizontal("seq_end", "end")
    pairs = (
        hits.with_row_index("hit")
        .join(trial.domains, on="protein", how="left")
        .with_columns(
            shared=pl.int_ranges(low, high + 1),
            size=pl.col("seq_end") - pl.col("seq_start") + 1,
            related=pl.col("clan") == pl.col("query").replace_strict(trial.clans),
        )
    )
    own, other = (
        pl.col("shared").filter(side).explode().drop_nulls().n_unique()
        for side in (pl.col("related"), ~pl.col("related"))
    )
    half = pl.col("size") / 2
    kinds = (
        pairs.group_by("query", "hit", "size")
        .agg(own=own, other=other, is_shuffled=pl.col("family").is_null().all())
        .filter((pl.col("own") > 0) | (pl.col("other") >= half) | pl.col("is_shuffled"))
        .group_by("query")
        .agg(errors=(pl.col("own") < half).mean(), unrelated=(pl.col("own") == 0).mean())
    )
    n_shared = pl.col("shared").list.len()
    found = (
        pairs.filter(pl.col("family") == pl.col("query"), 2 * n_shared >= pl.min_horizontal("length", "size"))
        .group_by("family", "protein", "start")
        .agg(extent=(n_shared / pl.col("length")).sum().clip(0, 1))
        .group_by("family")
        .agg(pl.col("extent").mean(), n_found=pl.len())
        .join(trial.domains.group_by("family").len(), on="family")
    )
    each_query = 100 / len(trial.queries)
    return {
        "coverage": each_query * float((found["n_found"] / found["len"]).sum()),
        "errors": each_query * float(kinds["errors"].sum()),
        "unrelated": each_query * float(kinds["unrelated"].sum()),
        "extent": 100 * float(found["extent"].sum()) / len(found),
    }


def _shuffled(residues: str, chance: random.Random) -> str:
    return "".join(chance.sample(residues, len(residues)))
