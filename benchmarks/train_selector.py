"""Train the selector that ships, on a random half of the Pfam families of pfam31_proteomes, and install it.

    python benchmarks/train_selector.py DATA WORK

This is an ordinary `everestdb build --reference` whose boosters are then copied into everestdb/selector/.
"""

import argparse
from pathlib import Path

import polars as pl
from sklearn.model_selection import GroupShuffleSplit

import everestdb
from everestdb.selector import boosters

TRAINING_SET = "pfam31_proteomes"


def read_domains(data: Path, name: str) -> pl.DataFrame:
    table = pl.read_csv(data / f"{name}.domains.tsv.gz", separator="\t", infer_schema=False, quote_char=None)
    return table.rename({"start": "seq_start", "end": "seq_end"}).cast({"seq_start": pl.Int32, "seq_end": pl.Int32})


def training_families(domains: pl.DataFrame) -> pl.Series:
    """Whole clans go to one side or the other. A family with no clan is a group of its own."""
    families = domains.select("family", group=pl.coalesce("clan", "family")).unique("family").sort("family")
    half, _ = next(GroupShuffleSplit(1, train_size=0.5, random_state=0).split(families, groups=families["group"]))
    return families["family"][half]


def main(data: Path, work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    domains, table = read_domains(data, TRAINING_SET), work / "training_half.tsv"
    domains.filter(pl.col("family").is_in(training_families(domains).implode())).write_csv(table, separator="\t")
    database = everestdb.build(data / f"{TRAINING_SET}.fasta.gz", work / "training.duckdb", reference=table, force=True)
    for round, name, booster in database.sql("SELECT round, name, booster FROM selectors WHERE fold = 0").iter_rows():
        path = Path(boosters.__file__).with_name(boosters.file_name(name, round))
        path.write_bytes(booster)
        print(f"Wrote {path}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    main(**vars(parser.parse_args()))
