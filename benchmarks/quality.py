"""How good the families are, and where the rest are lost.

    python benchmarks/quality.py DATA WORK [PART...]

DATA holds the labelled protein sets. Databases are built in WORK once and reused, by speed.py too.
"""

import argparse
import random
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

import numpy as np
import polars as pl
from diagnosis import ceilings, misses
from measuring import show
from train_selector import TRAINING_SET, read_domains, training_families

import everestdb
from everestdb.engine import models
from everestdb.inputs.proteins import read_proteins
from everestdb.known.evaluation import MIN_MEMBERS, evaluate
from everestdb.selector import boosters, consensus

UNSEEN_SET = "pfam_xref_bacteria"
FIGURES = (
    "families",
    "paper_coverage",
    "paper_hetero_coverage",
    "paper_accuracy",
    "strict_coverage",
    "strict_accuracy",
    "redundant",
)


def built(data: Path, work: Path, name: str) -> everestdb.FamilyDatabase:
    path = work / f"{name}.duckdb"
    return everestdb.open(path) if path.exists() else everestdb.build(data / f"{name}.fasta.gz", path)


def figures(domains: pl.DataFrame, reference: pl.DataFrame) -> dict[str, float]:
    measured = evaluate(domains, reference).figures
    return {name: measured[name] for name in FIGURES}


def scores(data: Path, work: Path) -> None:
    rows = [
        {"set": name, **figures(built(data, work, name).sql("FROM domains"), read_domains(data, name))}
        for name in (TRAINING_SET, UNSEEN_SET, "demo")
    ]
    show("Default builds", pl.DataFrame(rows), 1)
    database, reference = built(data, work, TRAINING_SET), read_domains(data, TRAINING_SET)
    known = evaluate(database.sql("FROM domains"), reference).reference_families.filter(
        pl.col("n_domains") >= MIN_MEMBERS
    )
    halves = known.group_by(trained_on=pl.col("reference_family").is_in(training_families(reference).implode()))
    show(
        "Coverage by half", halves.agg(pl.len(), pl.col("paper_good", "strict_good").mean() * 100).sort("trained_on"), 1
    )
    confident = "FROM domains JOIN families USING (family) WHERE confidence >= ?"
    rows = [{"confidence": f"{bar}", **figures(database.sql(confident, [bar]), reference)} for bar in (0.2, 0.3, 0.5)]
    show("Only the more confident families", pl.DataFrame(rows), 1)


def calibration(data: Path, work: Path) -> None:
    trained_on = training_families(read_domains(data, TRAINING_SET)).implode()
    for name in (TRAINING_SET, UNSEEN_SET):
        database = built(data, work, name)
        judged = evaluate(database.sql("FROM domains"), read_domains(data, name)).families.drop_nulls("strict_good")
        if name == TRAINING_SET:
            judged = judged.filter(~pl.coalesce("strict_reference_family", "paper_reference_family").is_in(trained_on))
        bands = judged.join(database.families().select("family", "confidence"), "family").group_by(
            near=(pl.col("confidence") * 5).round() / 5
        )
        show(f"Confidence, {name}", bands.agg(pl.len(), pl.col("confidence", "strict_good").mean()).sort("near"))


def losses(data: Path, work: Path) -> None:
    database, reference = built(data, work, TRAINING_SET), read_domains(data, TRAINING_SET)
    show("What a perfect selector could cover", ceilings(database, reference), 1)
    show("Why families are missed", misses(database.sql("FROM domains"), reference), 1)


def controls(data: Path, work: Path) -> None:
    rng, proteins = random.Random(0), read_proteins(data / f"{UNSEEN_SET}.fasta.gz").proteins
    shuffled = work / "shuffled.fasta"
    records = (
        f">shuffled_{k}\n{''.join(rng.sample(text, len(text)))}\n" for k, text in enumerate(proteins["residues"])
    )
    shuffled.write_text("".join(records))
    alone = everestdb.build(shuffled, work / "shuffled.duckdb", force=True)
    mixed = everestdb.build([shuffled, data / f"{UNSEEN_SET}.fasta.gz"], work / "mixed.duckdb", force=True)
    with_domain = mixed.sql("SELECT count(DISTINCT protein) FROM domains WHERE source = 'shuffled'").item()
    row = {"shuffled": len(proteins), "families alone": len(alone.families()), "with a domain, mixed in": with_domain}
    show("Shuffled proteins", pl.DataFrame([row]))

    database, reference = built(data, work, TRAINING_SET), read_domains(data, TRAINING_SET)
    by_clan = evaluate(database.sql("FROM domains"), reference.with_columns(family=pl.coalesce("clan", "family")))
    judged = by_clan.families.filter(pl.col("n_domains") >= MIN_MEMBERS).drop_nulls("paper_selectivity")
    flagged = judged.join(database.families().select("family", "flags"), "family").explode("flags", empty_as_null=True)
    purity = flagged.group_by("flags").agg(pl.len(), of_one_clan=100 * (pl.col("paper_selectivity") >= 0.75).mean())
    show("Families by flag", purity.sort("flags"), 1)


def scop(data: Path, work: Path) -> None:
    domains = built(data, work, "swissprot2014_114k").scan(data / "scope207_40.fasta.gz")
    reference = read_domains(data, "scope207_40").filter(~pl.col("family").str.ends_with(".0"))
    show("SCOPe families", pl.DataFrame([figures(domains, reference)]), 1)


def _variants() -> Iterator[tuple[str, int, list]]:
    """(what is switched off, rounds, the patches that do it)."""
    build_models, predict = models.build_models, boosters.predict

    def widened(seeds: pl.DataFrame, sequences):
        ends = pl.Series(sequences.lengths[seeds["sequence_id"].to_numpy()])
        wider = seeds.with_columns((pl.col("start") - 40).clip(0), stop=pl.min_horizontal(pl.col("stop") + 40, ends))
        return build_models(wider, sequences)

    def constant(when: str, value: float):
        def replaced(chosen, names, features, folds):
            predicted = predict(chosen, names, features, folds)
            return np.full_like(predicted, value) if when in names else predicted

        return patch.object(boosters, "predict", replaced)

    def unopposed(candidates, members, filed, scores):
        return np.repeat(scores[candidates, None], 2, axis=1)

    yield "nothing", 3, []
    yield "round 3", 2, []
    yield "rounds 2 and 3", 1, []
    yield "frozen boundaries", 3, [patch("everestdb.stages.rounds.model.build_models", widened)]
    yield "cutting", 3, [constant("side", 0.03)]
    yield "candidate scores", 3, [constant("gap", 0.5)]
    yield "consensus", 3, [patch.object(consensus, "agreement", unopposed)]
    yield "the vote", 3, [patch("everestdb.stages.families.pick.MAX_OTHER_VOTERS", 0)]


def ablations(data: Path, work: Path) -> None:
    rows = []
    for name, rounds, patches in _variants():
        with ExitStack() as stack:
            for one in patches:
                stack.enter_context(one)
            database = everestdb.build(
                data / f"{UNSEEN_SET}.fasta.gz", work / "ablation.duckdb", rounds=rounds, force=True
            )
        rows.append({"without": name, **figures(database.sql("FROM domains"), read_domains(data, UNSEEN_SET))})
    show(f"Parts switched off, {UNSEEN_SET}", pl.DataFrame(rows), 1)


PARTS = {part.__name__: part for part in (scores, calibration, losses, controls, scop, ablations)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("parts", nargs="*", help=f"Any of {', '.join(PARTS)}. Default: all.")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    for part in arguments.parts or PARTS:
        PARTS[part](arguments.data, arguments.work)
