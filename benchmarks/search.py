"""Score `everestdb search` on the over-extension benchmark of Gonzalez and Pearson (2010), beside its peers.

    python benchmarks/search.py DATA SCORERS WORK

DATA holds the labelled protein sets, and SCORERS holds overextension.py and peers.py. The peers, psiblast and
jackhmmer, run once for each folder in WORK. CPU seconds are of whole commands on one thread, start-up included.
"""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from measuring import EVERESTDB, run, show

import everestdb
from everestdb.homologues.iterate import Plan, iterate
from everestdb.homologues.targets import THOROUGH, Targets, find
from everestdb.inputs.proteins import read_proteins
from everestdb.kernels.complexity import masked
from everestdb.kernels.profiles import Profiles, from_sequence

CLASSES = ("true", "query", "library", "unrelated")
EVALUES = (0.002, 0.01, 0.1, 1.0)
N_CHANCE_QUERIES = 2000


def tool_figures(folder: Path, scorers: Path) -> Iterator[dict]:
    if not (folder / "peers.json").exists():
        (folder / "peers.json").write_text(run(sys.executable, scorers / "peers.py", "search", folder)[0])
    seconds = json.loads((folder / "peers.json").read_text())
    for tool, switch in (("everestdb", "--guard"), ("everestdb --no-guard", "--no-guard")):
        table, seconds[tool] = run(
            EVERESTDB, "search", folder / "queries.fasta", folder / "library.fasta", "-t1", switch
        )
        (folder / f"{tool}.tsv").write_text(table.replace("seq_start\tseq_end", "start\tend", 1))
    for tool, cpu in seconds.items():
        hits = folder / f"{tool}.tsv"
        figures = json.loads(run(sys.executable, scorers / "overextension.py", "score", folder, hits)[0])
        yield {"tool": tool, **figures, "extent": extent(folder, pl.read_csv(hits, separator="\t")), "cpu": cpu}


def on_domains(folder: Path, hits: pl.DataFrame) -> pl.DataFrame:
    """A row for each labelled domain on a hit's protein, with the residues that they share."""
    truth = json.loads((folder / "truth.json").read_text())
    rows = [(protein, *domain) for protein, domains in truth["domains"].items() for domain in domains]
    domains = pl.DataFrame(rows, ["protein", "first", "last", "family", "clan"], orient="row")
    return (
        hits.with_row_index("hit")
        .join(domains, on="protein", how="left")
        .with_columns(
            shared=(pl.min_horizontal("end", "last") - pl.max_horizontal("start", "first") + 1).clip(0),
            homologous=pl.col("clan").eq_missing(pl.col("query").replace_strict(truth["clan"])),
        )
    )


def extent(folder: Path, hits: pl.DataFrame) -> float:
    """How much of a found domain is aligned, in percent: short alignments make few errors, and this shows the price."""
    size = pl.col("last") - pl.col("first") + 1
    found = on_domains(folder, hits).filter(
        pl.col("family") == pl.col("query"),
        2 * pl.col("shared") >= pl.min_horizontal(size, pl.col("end") - pl.col("start")),
    )
    by_domain = found.group_by("query", "protein", "first").agg(share=(pl.col("shared") / size).sum().clip(0, 1))
    return 100 * by_domain.group_by("query").agg(pl.col("share").mean())["share"].to_numpy().mean()


def classes(folder: Path, rounds: int, guard: bool) -> dict:
    """The paper's classes in percent of a query's judged hits, and the number of true hits that a query has."""
    queries = read_proteins(folder / "queries.fasta").proteins
    lengths = dict(zip(queries["protein"], queries["residues"].str.len_bytes(), strict=True))
    found = everestdb.search(
        folder / "queries.fasta", folder / "library.fasta", iterations=rounds, guard=guard, threads=1
    )
    # The middle half of a query is its domain.
    length = pl.col("query").replace_strict(lengths)
    in_domain = pl.min_horizontal("query_end", 3 * length // 4) - pl.max_horizontal("query_start", length // 4 + 1) + 1
    own, other = (pl.col("shared").filter(side).sum() for side in (pl.col("homologous"), ~pl.col("homologous")))
    half = (pl.col("end") - pl.col("start") + 1) / 2
    kinds = (
        on_domains(folder, found.hits.rename({"seq_start": "start", "seq_end": "end"}))
        .with_columns(own=own.over("hit"), other=other.over("hit"))
        .unique("hit")
        .filter((pl.col("own") > 0) | (pl.col("other") >= half) | pl.col("family").is_null())
        .select(
            "query",
            kind=pl.when(pl.col("own") == 0)
            .then(pl.lit("unrelated"))
            .when(pl.col("own") < half)
            .then(pl.lit("library"))
            .when(2 * in_domain <= pl.col("query_end") - pl.col("query_start"))
            .then(pl.lit("query"))
            .otherwise(pl.lit("true")),
        )
    )
    shares = kinds.group_by(by="query").agg((100 * (pl.col("kind") == kind).mean()).alias(kind) for kind in CLASSES)
    n_true = len(kinds.filter(kind="true")) / len(queries)
    return {"guard": guard, "round": rounds, "n_true": n_true, **shares.select(CLASSES).mean().row(0, named=True)}


def chance_hits(folder: Path) -> Iterator[dict]:
    """Hits for each query among shuffled proteins, at each E-value."""
    library = read_proteins(folder / "library.fasta").proteins
    parts = library.with_columns(decoy=pl.col("protein").str.starts_with("shuffled_")).partition_by(
        "decoy", as_dict=True
    )
    real, shuffled = parts[False,]["residues"], parts[True,]["residues"]
    queries = masked(real.shuffle(seed=1).head(N_CHANCE_QUERIES).str.head(400))
    deep = iterate(queries, Targets.of(real), Plan(2, THOROUGH._replace(max_evalue=0.002, depth=100))).profiles
    single = Profiles.of([from_sequence(queries.codes(query)) for query in range(len(queries.starts))])
    for name, profiles in (("one sequence", single), ("profile", deep)):
        evalues = find(profiles, masked(shuffled), THOROUGH)["evalue"].to_numpy()
        yield {"query": name} | {str(limit): np.sum(evalues <= limit) / len(queries.starts) for limit in EVALUES}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("data", "scorers", "work"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--set", default="pfam31_proteomes")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    arguments = parser.parse_args()
    folders = [arguments.work / f"{arguments.set}_{seed}" for seed in arguments.seeds]
    for seed, folder in zip(arguments.seeds, folders, strict=True):
        make = ("make", arguments.data / arguments.set, folder, f"--seed={seed}")
        run(sys.executable, arguments.scorers / "overextension.py", *make)

    # This also compiles the kernels, so that the timed commands need not.
    by_round = [
        classes(folder, rounds, guard) for folder in folders for guard in (True, False) for rounds in range(1, 6)
    ]
    show("Classes by round", pl.DataFrame(by_round).group_by("guard", "round", maintain_order=True).mean())
    figures = pl.DataFrame([{"set": f.name, **row} for f in folders for row in tool_figures(f, arguments.scorers)])
    show("Each seed", figures)
    show("Mean", figures.drop("set").group_by("tool", maintain_order=True).mean())
    show("Chance hits for each query, by E-value", pl.DataFrame(chance_hits(folders[0])), precision=4)


if __name__ == "__main__":
    main()
