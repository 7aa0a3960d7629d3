"""Train the selector that ships, and install it with its manifest.

    python benchmarks/train_selector.py DATA WORK

Each training set is built as far as the part to be trained, and then further with that part in place, so every part
learns from just what it will meet. The same data, libraries and processor give the same files.
"""

import argparse
import hashlib
import json
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib.metadata import version
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import polars as pl
import training_ends
from sklearn.model_selection import GroupKFold
from threadpoolctl import threadpool_limits
from training_builds import Build, CrossFitted, Labels, Parts
from training_ends import N_FOLDS
from training_sets import HELD_OUT_ONE_IN, MASKED, NEVER_HELD_OUT, SOURCES, shuffled, training_sets, write_fasta

import everestdb
from everestdb import trained
from everestdb.database.coordinates import for_kernels
from everestdb.engine.machine import available_cores
from everestdb.engine.tiling import calibrated, domain_traits
from everestdb.known.diagrams import score_diagrams
from everestdb.selector import boosters, network
from everestdb.selector.labels import Verdicts
from everestdb.selector.refitting import fit_shares
from everestdb.selector.searched import CHANNELS
from everestdb.stages.families.pick import family_traits, pick
from everestdb.stages.rounds.cut import cut
from everestdb.staging.hearing import Hearing, Listening
from everestdb.staging.judging import Evidence, Ranges, cutting_tasks, task_reader

NETWORK_STEPS = (7000, 6000)  # For each round. The second goes on from the first.
EARLIER_WEIGHT = 0.4  # Of the examples of the round before.
CANDIDATES = 150, {"max_depth": 6, "eta": 0.08, "min_child_weight": 30, "colsample_bynode": 0.2, "lambda": 50}
CHOICE = 200, {"max_depth": 5, "eta": 0.06, "min_child_weight": 30, "colsample_bynode": 0.3, "lambda": 50}
LEAST_WEIGHT = 0.6  # Lighter examples are sampled, and those drawn count this much.
UNSEEN = (*range(N_FOLDS), None)  # The part that ships has seen every fold.
UNCALIBRATED = {"family": {"score": 1}, "domain": {"family": 1}}

Folded = tuple[boosters.Examples, np.ndarray]


def end_examples(build: Build, rounds: list[Parts]) -> list[training_ends.Example]:
    build.run(f"rescan:{len(rounds) + 1}", rounds)
    reference, folds, _ = build.labels()
    with build.step(cut, len(rounds) + 1) as step:
        evidence = Evidence.read(step)
        labels = training_ends.label_tracks(reference.known, folds, len(evidence.tracks))
        evidence = evidence._replace(tracks=np.hstack([evidence.tracks, labels]))
        models = (model for task in map(task_reader(step), cutting_tasks(step)) for model in evidence.searched(task))
        return list(filter(None, map(training_ends.example_of, models)))


def fitted_ends(task: tuple[int | None, bytes | None], examples: list[training_ends.Example], round: int) -> bytes:
    unseen, start = task
    with threadpool_limits(1):
        return network.to_bytes(
            training_ends.fitted(examples, NETWORK_STEPS[round - 1], start and network.from_bytes(start), unseen)
        )


def candidate_examples(build: Build, round: int, parts: Parts) -> Folded:
    labels, features, verdicts = build.labels(), [], []
    with build.step(cut, round) as step:
        evidence = Evidence.read(step)
        for models in filter(None, map(evidence.searched, map(task_reader(step), cutting_tasks(step)))):
            found = evidence.candidates(models, CrossFitted(parts, labels), Ranges())
            features.append(found.features())
            verdicts.append(Verdicts.of(found.packed(evidence.sequences), labels.reference))
    return sampled(pl.concat(features), Verdicts(*map(np.concatenate, zip(*verdicts, strict=True))), labels)


def choice_examples(build: Build, rounds: list[Parts]) -> Folded:
    build.run("cut", rounds)
    labels = build.labels()
    with build.step(pick, 0) as step:
        pool, _, features = Hearing.of(step, Listening())
    examples, folds = sampled(features, Verdicts.of(pool.members, labels.reference), labels)
    return examples._replace(targets=examples.targets[:, :2]), folds


def sampled(features: pl.DataFrame, verdicts: Verdicts, labels: Labels) -> Folded:
    weights = verdicts.weights(labels.reference)
    is_drawn = np.random.default_rng(0).random(len(weights)) * LEAST_WEIGHT < weights
    examples = boosters.Examples(features, verdicts.targets(), np.maximum(weights, LEAST_WEIGHT))
    return examples.only(is_drawn), labels.folds[verdicts.families[is_drawn]]


def fitted_booster(unseen: int | None, parts: list[Folded], settings: tuple[int, dict]) -> bytes:
    features, targets, weights = zip(*(examples.only(folds != unseen) for examples, folds in parts), strict=True)
    return boosters.train(boosters.Examples(pl.concat(features), *map(np.concatenate, (targets, weights))), *settings)


def judged_boxes(build: Build, rounds: list[Parts]) -> pl.DataFrame:
    """The drawn domains that lie on known ones, each with its pick's traits and whether it is `right`."""
    build.run("name", rounds)
    boxes = everestdb.open(build.database).sql(
        """SELECT protein, d.* EXCLUDE (confidence), n_members, score, family_score
        FROM domain_records AS d JOIN proteins USING (sequence_id) JOIN family_records AS f USING (family)
        JOIN picks ON (picks.round, model_id, picks.confidence) = (f.round, cluster_id, f.confidence)
        QUALIFY row_number() OVER (PARTITION BY protein, seq_start, seq_end ORDER BY pick_id) = 1"""
    )
    drawn = boxes.select("protein", "family", seq_start="resolved_start", seq_end="resolved_end")
    verdicts = score_diagrams(drawn, build.domains).boxes.drop_nulls("verdict")
    right = verdicts.select("protein", resolved_start="seq_start", right=pl.col("verdict") == "useful")
    judged = for_kernels(boxes.join(right, ["protein", "resolved_start"]).sort("protein", "seq_start"))
    return judged.with_columns(n_judged=pl.len().over("family"))


def calibrate(boxes: pl.DataFrame) -> None:
    """A family's confidence first, with each family counting once, and then its domains' on top of that."""

    def fitted(traits: pl.DataFrame, weights: pl.Series) -> dict[str, float]:
        model = fit_shares(traits.to_numpy(), boxes["right"].to_numpy().astype(float), weights.to_numpy())
        values = [*model.intercept_, *model.coef_[0]]
        return {name: round(value, 4) for name, value in zip(["intercept", *traits.columns], values, strict=True)}

    models = {"family": fitted(family_traits(boxes), 1 / boxes["n_judged"])}
    install_json(trained.confidence_file(), models)
    rated = boxes.with_columns(calibrated("family", family_traits(boxes)))
    install_json(
        trained.confidence_file(), models | {"domain": fitted(domain_traits(rated), boxes["n_judged"] ** -0.5)}
    )


def prepared(data: Path, work: Path) -> list[Build]:
    sets = [(name, proteins, domains.filter(~pl.col("is_held_out"))) for name, proteins, domains in training_sets(data)]
    clans = pl.concat(domains for *_, domains in sets)["clan"].sort()
    splits = GroupKFold(N_FOLDS, shuffle=True, random_state=0).split(clans, groups=clans)
    folds = pl.concat(clans[rows].unique().to_frame().with_columns(fold=k) for k, (_, rows) in enumerate(splits))
    builds = []
    for name, proteins, domains in sets:
        domains = domains.join(folds, "clan", maintain_order="left")
        builds.append(Build(write_fasta(proteins, work / f"{name}.fasta"), domains))
        if name in MASKED:
            is_given = domains["clan"].is_in(shuffled(folds.select("clan"), "clan", name)["clan"][::2].implode())
            fasta, table = (work / f"masked_{name}.{ending}" for ending in ("fasta", "tsv"))
            domains.filter(is_given).select("protein", "seq_start", "seq_end", "family").write_csv(
                table, separator="\t"
            )
            builds.append(Build(write_fasta(proteins, fasta), domains.filter(~is_given), table))
    return builds


def manifest(data: Path, builds: list[Build]) -> dict:
    def checksums(files: Iterable[Path]) -> dict[str, str]:
        return {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in files}

    inputs = [data / f"{name}.{ending}.gz" for name in SOURCES for ending in ("fasta", "domains.tsv")]
    return {
        "data": checksums([*inputs, data / "Pfam34.clans.tsv.gz"]),
        "known domains in each build": {build.fasta.stem: len(build.domains) for build in builds},
        "held out": f"clans, and families with none, whose CRC-32 is a multiple of {HELD_OUT_ONE_IN}",
        "never held out": NEVER_HELD_OUT,
        "folds": f"GroupKFold({N_FOLDS}, shuffle=True, random_state=0) over the other clans",
        "features": {
            "ends": CHANNELS,
            "candidates": boosters.feature_names(trained.candidates_file(1).read_bytes()),
            "choice": boosters.feature_names(trained.choice_file().read_bytes()),
        },
        "versions": {name: version(name) for name in ("everestdb", "numpy", "numba", "scikit-learn", "xgboost-cpu")},
        "files": checksums(trained.all_files()),
    }


def over(items: Iterable, function: Callable, **options: object) -> list:
    with ProcessPoolExecutor(available_cores(), get_context("spawn")) as pool:
        return list(pool.map(partial(function, **options), items))


def install(file: Path, content: bytes) -> None:
    file.write_bytes(content)
    print(f"Wrote {file}", flush=True)


def install_json(file: Path, content: dict) -> None:
    install(file, json.dumps(content, indent=1).encode() + b"\n")


def trained_rounds(builds: list[Build]) -> list[Parts]:
    rounds, examples, networks = [], [], [None] * len(UNSEEN)
    for round in range(1, trained.ROUNDS + 1):
        examples = [example._replace(weight=EARLIER_WEIGHT * example.weight) for example in examples]
        examples += [example for part in over(builds, end_examples, rounds=rounds) for example in part]
        networks = over(zip(UNSEEN, networks, strict=True), fitted_ends, examples=examples, round=round)
        install(trained.ends_file(round), networks[-1])
        judged = over(builds, candidate_examples, round=round, parts=Parts(networks))
        judges = over(UNSEEN, fitted_booster, parts=judged, settings=CANDIDATES)
        install(trained.candidates_file(round), judges[-1])
        rounds.append(Parts(networks, judges))
    return rounds


def main(data: Path, work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    builds = prepared(data, work)
    rounds = trained_rounds(builds)
    install(trained.choice_file(), fitted_booster(None, over(builds, choice_examples, rounds=rounds), CHOICE))
    install_json(trained.confidence_file(), UNCALIBRATED)
    calibrate(pl.concat(over(builds, judged_boxes, rounds=rounds)))
    install_json(trained.MANIFEST, manifest(data, builds))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    main(**vars(parser.parse_args()))
