"""Train the selector that ships, on a random half of the Pfam families of pfam31_proteomes, and install it.

    python benchmarks/train_selector.py DATA WORK

Ordinary `everestdb build --reference` runs on the whole set, its halves and its quarters give the examples. Seeing each
family at several sizes keeps the boosters from learning one build's candidates by heart.
"""

import argparse
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import patch

import numpy as np
import polars as pl
from sklearn.model_selection import GroupShuffleSplit

import everestdb
from everestdb.engine import statistics
from everestdb.engine.executors import available_cores
from everestdb.inputs.proteins import read_proteins
from everestdb.selector import boosters
from everestdb.stages.families import pick
from everestdb.stages.rounds import learn
from everestdb.staging.judging import train_folds

TRAINING_SET = "pfam31_proteomes"
PARTITIONS = (1, 2, 4)
# Hits that pay in full for their bias teach better ends. The offset keeps their E-values true.
WITHOUT_SLACK = {"BIAS_SLACK": 0, "TAIL_OFFSET": -15.45}


def read_domains(data: Path, name: str) -> pl.DataFrame:
    table = pl.read_csv(data / f"{name}.domains.tsv.gz", separator="\t", infer_schema=False, quote_char=None)
    return table.rename({"start": "seq_start", "end": "seq_end"}).cast({"seq_start": pl.Int32, "seq_end": pl.Int32})


def training_families(domains: pl.DataFrame) -> pl.Series:
    """Whole clans go to one side or the other. A family with no clan is a group of its own."""
    families = domains.select("family", group=pl.coalesce("clan", "family")).unique("family").sort("family")
    half, _ = next(GroupShuffleSplit(1, train_size=0.5, random_state=0).split(families, groups=families["group"]))
    return families["family"][half]


def write_fasta(path: Path, proteins: pl.DataFrame) -> Path:
    path.write_text("".join(f">{name}\n{residues}\n" for name, residues in proteins["protein", "residues"].rows()))
    return path


def gather_examples(data: Path, work: Path) -> dict[tuple, list[boosters.Examples]]:
    """By the booster's name, round and features."""
    gathered = defaultdict(list)

    def recording(step, name, features, examples):
        gathered[name, step.round, tuple(features)].append(examples)
        return train_folds(step, name, features, examples)

    proteins, domains = read_proteins(data / f"{TRAINING_SET}.fasta.gz").proteins, read_domains(data, TRAINING_SET)
    domains = domains.filter(pl.col("family").is_in(training_families(domains).implode()))
    for n_parts in PARTITIONS:
        for part in proteins.with_columns(part=pl.int_range(pl.len()).shuffle(n_parts) % n_parts).partition_by("part"):
            domains.join(part, "protein", "semi").write_csv(table := work / "training.tsv", separator="\t")
            fasta = write_fasta(work / "training.fasta", part)
            with (
                patch.object(learn, "train_folds", recording),
                patch.object(pick, "train_folds", recording),
                patch.multiple(statistics, **WITHOUT_SLACK),
            ):
                everestdb.build(fasta, work / "training.duckdb", reference=table, force=True)
    return gathered


def install(key: tuple, parts: list[boosters.Examples]) -> Path:
    name, round, features = key
    examples = boosters.Examples(*map(np.concatenate, zip(*parts, strict=True)))
    path = Path(boosters.__file__).with_name(boosters.file_name(name, round))
    path.write_bytes(boosters.train(0, name, features, examples))
    return path


def main(data: Path, work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    gathered = gather_examples(data, work)
    with ThreadPoolExecutor(available_cores()) as pool:
        for path in pool.map(install, gathered, gathered.values()):
            print(f"Wrote {path}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    main(**vars(parser.parse_args()))
