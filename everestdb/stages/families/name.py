"""Families compete for each stretch. Those that keep enough domains get an id, which is never used again."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from everestdb import trained
from everestdb.engine.tiling import rated, tiled
from everestdb.kernels.alphabet import Sequences, decode
from everestdb.kernels.levels import MIN_DOMAINS
from everestdb.kernels.profiles import CONSENSUS, from_bytes
from everestdb.staging.contract import Output, Step, stage
from everestdb.staging.flags import UNFOLDED, family_flags
from everestdb.staging.history import history
from everestdb.staging.keeping import Keeping
from everestdb.staging.sequences import WORKING_TABLES, Genes, all_sequences, genes, on_own_proteins
from everestdb.staging.units import second_families


@stage(
    reads=[
        *WORKING_TABLES,
        "protein_records",
        "picks",
        "model_sets",
        "voted_domains",
        "family_records",
        "domain_records",
        "family_history",
        "alternative_records",
        "known_families",
    ],
    writes=["family_records", "family_models", "family_history", "domain_records"],
    trained=lambda round: [trained.confidence_file()],
)
def name(step: Step, keeping: Keeping) -> Iterator[Output]:
    old_families, old_domains = step.read("family_records"), step.read("family_domains")
    # Until it has an id, a new family goes by its pick's number.
    as_family = pl.col("pick_id").cast(pl.String).alias("family")
    picks = step.read("picks").with_columns(as_family)
    confidences = pl.concat([rows.select("family", "confidence") for rows in (old_families, picks)])
    offered = pl.concat([old_domains, step.read("voted_domains").select(as_family, pl.exclude("pick_id"))])
    offered = rated(offered.join(confidences, "family", maintain_order="left"))
    confidences = _discounted(confidences, offered.join(picks, "family", "semi"), all_sequences(step), keeping)
    domains = _settled(offered, confidences, old_families["family"], genes(step), keeping)
    domains = on_own_proteins(domains, step.read("own_sequences"))

    sizes = domains.group_by("family").len()
    new = picks.join(sizes, "family").sort(-pl.col("len").cast(pl.Int64), "pick_id")
    first_number = step.read("last_numbers")["family"].item() + 1
    ids = dict(zip(new["family"], (f"EV{first_number + k:06}" for k in range(len(new))), strict=True))
    domains, new = (rows.with_columns(pl.col("family").replace(ids)) for rows in (domains, new))
    voters = step.read("model_sets").join(new.select("family", set="pick_id"), "set", maintain_order="left").drop("set")
    consensus = [
        decode(from_bytes(stored)[:, CONSENSUS]) for stored in voters.filter(voter=0).sort("family")["profile"]
    ]
    flags = family_flags(domains.join(new, "family", "semi"), all_sequences(step))

    gone = old_families.join(sizes, "family", "anti")["family"]
    for table in ("family_records", "family_models"):
        step.delete(table, gone)
    new = new.sort("family").select("family", "confidence", "round", "cluster_id")
    yield "family_records", new.with_columns(consensus=pl.Series(consensus, dtype=pl.String), flags=flags)
    yield "family_models", voters
    yield "family_history", history(old_domains, domains)
    step.delete("domain_records")
    yield "domain_records", domains


def _discounted(confidences: pl.DataFrame, new: pl.DataFrame, sequences: Sequences, keeping: Keeping) -> pl.DataFrame:
    """Confidence is learned on known domains, so it flatters the kinds of stretch that seldom are one."""
    is_unfolded = family_flags(new, sequences).list.eval(pl.element().is_in(UNFOLDED)).list.any()
    unfolded = new["family"].unique().sort().filter(is_unfolded)
    factor = pl.when(pl.col("family").is_in(unfolded.implode())).then(keeping.unfolded_factor).otherwise(1)
    return confidences.with_columns(pl.col("confidence") / factor)


def _settled(
    offered: pl.DataFrame, confidences: pl.DataFrame, established: pl.Series, loci: Genes, keeping: Keeping
) -> pl.DataFrame:
    """The winners, once every family that wins too little has withdrawn and left its stretches to the others.

    A doubtful family that loses much of what it finds is another view of those that win it. The bar rises in
    steps, so that when two such families share a stretch, one goes and the other gains. A repeat keeps one family.
    A family that users may already know by its id stays for as long as it has members.
    """
    n_offered, won = loci.count(offered, "family").rename({"len": "n_offered"}), tiled(offered)
    for bar in keeping.min_standing * np.array([0.25, 0.5, 0.75, 1]):
        while True:
            sizes = loci.count(won, "family").join(n_offered, "family").join(confidences, "family")
            _, n_won, n_found, confidence = (column.to_numpy() for column in sizes)
            is_wanted = keeping.worth(confidence, n_won) * (n_won / n_found) ** 1.5 >= bar
            if bar == keeping.min_standing:
                is_wanted &= ~sizes["family"].is_in(second_families(won, offered).implode()).to_numpy()
            enough = sizes.filter(
                n_won >= MIN_DOMAINS, pl.col("family").is_in(established.implode()) | pl.Series(is_wanted)
            )
            staying = offered.join(enough, "family", "semi", maintain_order="left")
            if len(staying) == len(offered):
                break
            offered, won = staying, tiled(staying)
    return won
