"""Families compete for each stretch. Those that keep enough domains get an id, which is never used again."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from everestdb.kernels import nature
from everestdb.kernels.alphabet import Sequences, decode, encode
from everestdb.kernels.profiles import CONSENSUS, from_bytes
from everestdb.search.models import evenly
from everestdb.search.voting import winners
from everestdb.selector.candidates import MIN_DOMAINS
from everestdb.stages.contract import Output, Step
from everestdb.stages.working import stored

FLAG_SAMPLE = 12
MIN_REPEAT_DOMAINS_EACH = 1.8


def name(step: Step) -> Iterator[Output]:
    old_families, old_domains = step.read("family_records"), step.read("family_domains")
    # Until it has an id, a new family goes by its pick's number.
    as_family = pl.col("pick_id").cast(pl.String).alias("family")
    picks = step.read("picks").with_columns(as_family)
    confidences = pl.concat([rows.select("family", "confidence") for rows in (old_families, picks)])
    offered = pl.concat([old_domains, step.read("voted_domains").select(as_family, pl.exclude("pick_id"))])
    domains = _settled(offered.join(confidences, "family", maintain_order="left"))

    sizes = domains.group_by("family").len()
    new = picks.join(sizes, "family").sort(-pl.col("len").cast(pl.Int64), "pick_id")
    first_number = step.read("last_numbers")["family"].item() + 1
    ids = dict(zip(new["family"], (f"EV{first_number + k:06}" for k in range(len(new))), strict=True))
    domains, new = (rows.with_columns(pl.col("family").replace(ids)) for rows in (domains, new))
    voters = step.read("model_sets").join(new.select("family", set="pick_id"), "set", maintain_order="left").drop("set")
    consensus = [decode(from_bytes(stored)[:, CONSENSUS]) for stored in voters.filter(voter=0).sort("family")["profile"]]
    flags = _flags(domains.join(new, "family", "semi"), encode(step.read("all_sequences")["residues"]))

    survivors = old_families.join(sizes, "family", "semi", maintain_order="left")
    kept = {"family_records": survivors}
    kept |= {f"family_{kind}": step.read(f"surviving_{kind}", survivors=survivors.select("family")) for kind in ("models", "hmms")}
    for table, rows in kept.items():
        step.clear(table)
        yield table, rows
    new = new.sort("family").select("family", "confidence", "round", "cluster_id")
    yield "family_records", new.with_columns(consensus=pl.Series(consensus, dtype=pl.String), flags=flags)
    yield "family_models", voters
    yield "family_history", _history(old_domains, domains, old_families["family"], new["family"])
    step.clear("domain_records")
    resolved = domains.with_columns(pl.col("resolved_start") + 1).rename({"resolved_stop": "resolved_end"})
    yield "domain_records", stored(resolved.drop("confidence"))


def _settled(offered: pl.DataFrame) -> pl.DataFrame:
    """The winners, once every family that wins too little has withdrawn and left its stretches to the others."""
    while True:
        won = winners(offered)
        enough = won.group_by("family").len().filter(pl.col("len") >= MIN_DOMAINS)
        staying = offered.join(enough, "family", "semi", maintain_order="left")
        if len(staying) == len(offered):
            return won
        offered = staying


def _flags(domains: pl.DataFrame, sequences: Sequences) -> pl.Series:
    """For each family, in order of id."""
    domains = domains.sort("family", "sequence_id", "start")
    starts, stops = sequences.spans(domains)
    sizes = domains.group_by("family", maintain_order=True).agg(pl.len(), pl.col("sequence_id").n_unique())
    flags, first = [], 0
    for _, n_domains, n_sequences in sizes.iter_rows():
        sample = first + evenly(n_domains, FLAG_SAMPLE)
        is_flagged = nature.flagged_shares(sequences.residues, starts[sample], stops[sample]) >= nature.FLAG_SHARES
        flags.append([*np.array(nature.FLAGS)[is_flagged].tolist(), *["repeat"] * (n_domains >= MIN_REPEAT_DOMAINS_EACH * n_sequences)])
        first += n_domains
    return pl.Series(flags, dtype=pl.List(pl.String))


def _history(before: pl.DataFrame, after: pl.DataFrame, old: pl.Series, new: pl.Series) -> pl.DataFrame:
    """A family that is gone has merged, and a new one has split off, when one other family had or has most of it."""
    middle = (pl.col("start") + pl.col("stop")) // 2
    gone = old.filter(~old.is_in(after["family"].unique().implode()))

    def mostly(families: pl.Series, own: pl.DataFrame, other: pl.DataFrame, event: str, otherwise: str) -> pl.DataFrame:
        members = own.filter(pl.col("family").is_in(families.implode())).select("family", "sequence_id", middle=middle, size=pl.len().over("family"))
        partners = (
            members.join(other.select("sequence_id", "start", "stop", other_family="family"), "sequence_id")
            .filter(pl.col("middle").is_between("start", "stop"))
            .group_by("family", "other_family", "size")
            .agg(shared=pl.struct("sequence_id", "middle").n_unique())
            .filter(2 * pl.col("shared") > pl.col("size"))
            .group_by("family")
            .agg(pl.col("other_family").min())
        )
        rows = families.to_frame().join(partners, "family", "left", maintain_order="left")
        return rows.with_columns(event=pl.when(pl.col("other_family").is_null()).then(pl.lit(otherwise)).otherwise(pl.lit(event)))

    return pl.concat([mostly(gone, before, after, "merged_into", "retired"), mostly(new, after, before, "split_from", "created")])
