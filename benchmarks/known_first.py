"""What a build gains from known domains: it is given three quarters of the clans, and scored on the other quarter.

    python benchmarks/known_first.py DATA WORK SET... [--quarters 0 1 2 3] [--set NAME=VALUE]

DATA holds the labelled protein sets. Each set's plain build and its time are kept in WORK; empty that after a change
to the method. Times are CPU seconds of the whole command on one thread, so compile the kernels first.
"""

import argparse
from pathlib import Path

import polars as pl
from measuring import EVERESTDB, run, show
from training_sets import checksums, labelled_domains

import everestdb
from everestdb.known.evaluation import MIN_MEMBERS, evaluate

SPAN = ["protein", "seq_start", "seq_end", "family"]


def built(fasta: Path, path: Path, *options: str | Path) -> float:
    path.unlink(missing_ok=True)
    return run(EVERESTDB, "build", fasta, "-o", path, "-t", "1", *options)[1]


def coverage(path: Path, labels: pl.DataFrame, hidden: pl.DataFrame) -> float:
    """The share of the hidden families that a discovered one matches strictly, with all labels as the judge."""
    domains = everestdb.open(path).sql("FROM domains WHERE origin = 'discovered'")
    judged = evaluate(domains, labels).reference_families.filter(
        pl.col("n_domains") >= MIN_MEMBERS, pl.col("reference_family").is_in(hidden["family"].implode())
    )
    return 100 * judged["strict_good"].sum() / len(judged)


def as_given(path: Path, given: pl.DataFrame) -> dict[str, float]:
    database = everestdb.open(path)
    found = given.join(database.sql("FROM domains WHERE origin = 'known'"), SPAN)
    return {"listed %": 100 * len(found) / len(given), "drawn %": 100 * found["in_architecture"].sum() / len(given)}


def rows_of(data: Path, work: Path, name: str, quarters: list[int], options: list[str]) -> list[dict[str, object]]:
    fasta, labels = data / f"{name}.fasta.gz", labelled_domains(data, name).unique(SPAN, maintain_order=True)
    plain, seconds = work / f"{name}.duckdb", work / f"{name}.seconds"
    if not seconds.exists():
        seconds.write_text(str(built(fasta, plain)))
    rows = []
    for quarter in quarters:
        is_hidden = checksums(labels["clan"], "quarter") % 4 == quarter
        given, hidden = labels.filter(~is_hidden).select(SPAN), labels.filter(is_hidden)
        table, path = (work / f"{name}.{quarter}.{ending}" for ending in ("tsv", "duckdb"))
        given.write_csv(table, separator="\t")
        times = {"s": built(fasta, path, "--known-domains", table, *options), "plain s": float(seconds.read_text())}
        scores = {"coverage": coverage(path, labels, hidden), "plain coverage": coverage(plain, labels, hidden)}
        n_hidden = int((hidden["family"].unique_counts() >= MIN_MEMBERS).sum())
        rows.append({"set": name, "quarter": quarter, "families": n_hidden, **as_given(path, given), **scores, **times})
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("sets", nargs="+")
    parser.add_argument("--quarters", type=int, nargs="+", default=[0, 1, 2, 3])
    parser.add_argument("--set", action="append", default=[])
    given = parser.parse_args()
    given.work.mkdir(exist_ok=True)
    options = [f"--set={setting}" for setting in given.set]
    rows = pl.DataFrame(
        [row for name in given.sets for row in rows_of(given.data, given.work, name, given.quarters, options)]
    )
    show("Strict coverage of the hidden quarter", rows, 1)
    pooled = (pl.col("coverage", "plain coverage") * pl.col("families")).sum() / pl.col("families").sum()
    show("All quarters", rows.group_by("set").agg(pl.col("drawn %", "s", "plain s").mean(), pooled).sort("set"), 1)


if __name__ == "__main__":
    main()
