"""Where known families are lost: each stage's ceiling, and the kinds of miss. quality.py prints both."""

import numpy as np
import polars as pl

import everestdb
from everestdb.kernels.alphabet import encode
from everestdb.kernels.members import Members
from everestdb.known.evaluation import GOOD, MIN_MEMBERS, evaluate
from everestdb.selector.labels import Reference, Verdicts

SPAN = "sequence_id, seq_start - 1 AS start, seq_end AS stop"
STAGES = {
    "picked clusters": f"SELECT round, model_id AS id, {SPAN} FROM model_seeds",
    "their models' hits": f"SELECT round, model_id AS id, {SPAN} FROM hits WHERE strength >= log2(100)",
    "those hits, cut": f"""SELECT c.round, c.rowid AS id, {SPAN}
        FROM (SELECT rowid, round, first_member + unnest(range(n_members)) AS member_id FROM candidates) AS c
        JOIN candidate_members USING (round, member_id)""",
}


def ceilings(database: everestdb.FamilyDatabase, reference: pl.DataFrame) -> pl.DataFrame:
    """The share of known families that some candidate matches well, on the representatives, up to each round."""
    sequences = encode(database.sql("SELECT residues FROM sequences ORDER BY sequence_id")["residues"])
    known = database.sql(
        f"""SELECT DISTINCT {SPAN}, family, family AS clan FROM known JOIN proteins USING (protein)
        WHERE sequence_id IN (SELECT representative_id FROM representatives) ORDER BY ALL""",
        tables={"known": reference},
    )
    large = reference.group_by("family").len().filter(pl.col("len") >= MIN_MEMBERS)["family"]
    counts = known["family"].unique().sort().is_in(large.implode()).to_numpy()
    rows = []
    for stage, query in STAGES.items():
        covered = {"paper": np.zeros_like(counts), "strict": np.zeros_like(counts)}
        for (round,), stretches in database.sql(f"{query} ORDER BY ALL").group_by("round", maintain_order=True):
            verdicts = Verdicts.of(
                Members.by_runs(stretches["id"], stretches, sequences), Reference.of(known, sequences)
            )
            for rule, found in covered.items():
                found[verdicts.families[(getattr(verdicts, rule) >= GOOD) & (verdicts.families >= 0)]] = True
            rows.append(
                {
                    "stage": stage,
                    "round": round,
                    **{rule: 100 * found[counts].mean() for rule, found in covered.items()},
                }
            )
    return pl.DataFrame(rows)


def misses(domains: pl.DataFrame, reference: pl.DataFrame) -> pl.DataFrame:
    """Each known family's fate, by the found family that lies on most of its domains."""
    length, own_length = (pl.col(f"seq_end{side}") - pl.col(f"seq_start{side}") + 1 for side in ("", "_right"))
    shared = pl.min_horizontal("seq_end", "seq_end_right") - pl.max_horizontal("seq_start", "seq_start_right") + 1
    met = (
        reference.with_row_index().join(domains, "protein").filter(2 * shared >= pl.min_horizontal(length, own_length))
    )
    best = (
        met.with_columns(n_met=pl.col("index").n_unique().over("family"))
        .group_by("family", "family_right", "n_met")
        .agg(n_best=pl.col("index").n_unique(), ratio=(own_length / length).median())
        .sort("n_best", "ratio", "family_right")
        .unique("family", keep="last")
    )
    known = evaluate(domains, reference).reference_families.filter(pl.col("n_domains") >= MIN_MEMBERS)
    size = pl.col("n_domains")
    fate = (
        pl.when("strict_good").then(pl.lit("good by the strict rule"))
        .when(pl.col("n_met").fill_null(0) < size / 4).then(pl.lit("not found"))
        .when(pl.col("ratio") > 1.8).then(pl.lit("glued to a neighbour"))
        .when(pl.col("ratio") < 0.55).then(pl.lit("a fragment"))
        .when(pl.col("n_met") < GOOD * size).then(pl.lit("incomplete"))
        .when(pl.col("n_best") < GOOD * size).then(pl.lit("split into subfamilies"))
        .when("paper_good").then(pl.lit("wrong ends"))
        .otherwise(pl.lit("merged with a sister family"))
    )  # fmt: skip
    fates = known.join(best, left_on="reference_family", right_on="family", how="left").group_by(fate.alias("fate"))
    return fates.agg(percent=100 * pl.len() / len(known)).sort("percent", descending=True)
