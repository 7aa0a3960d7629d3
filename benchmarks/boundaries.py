"""Score `everestdb boundaries` on proteins whose domains are known from their structures.

    python benchmarks/boundaries.py DATA [--tests "only a build"] [--build FILE] [--sample 1000] [--psiblast 40]

DATA holds the protein sets. psiblast must be on the PATH to be timed (Debian: ncbi-blast+). CPU seconds are of whole
commands on one thread, start-up included.
"""

import argparse
import tempfile
from collections import Counter
from math import prod, sqrt
from pathlib import Path
from typing import NamedTuple

import polars as pl
from labelled import read_domains, read_sequences, write_fasta
from measuring import EVERESTDB, run, show

from everestdb.fiefdom.curve import BUILD_THRESHOLD

KNOWN, OTHER, HOMOLOGUES = "scope207_40", "fupred_scope207", "swissprot2014_114k"
TOLERANCE = 20
THRESHOLDS = sorted({BUILD_THRESHOLD, *(step / 20 for step in range(2, 13))})


class Test(NamedTuple):
    queries: str
    leaving_out: str | None  # None for no known domains at all, but a build of the homologues.
    homologues: bool = True


TESTS = {
    "jack-knife": Test(KNOWN, "--max-identity=1"),
    "no homologues": Test(KNOWN, "--max-identity=1", homologues=False),
    "FUpred's set": Test(OTHER, "--max-identity=0.4"),
    "family left out": Test(KNOWN, "--leave-out=family"),
    "superfamily left out": Test(KNOWN, "--leave-out=clan"),
    "only a build": Test(KNOWN, None),
}


def sampled(data: Path, name: str, size: int | None) -> list[tuple[str, str]]:
    proteins = pl.DataFrame(list(read_sequences(data, name).items()), orient="row")
    return proteins.sample(fraction=1, shuffle=True, seed=7)[:size].rows()


def true_boundaries(domains: pl.DataFrame) -> dict[str, list[float]]:
    """Each protein's, halfway between neighbouring domains."""
    halfway = (pl.col("start") + pl.col("end").shift()) / 2
    return dict(domains.sort("start").group_by("protein").agg(halfway.drop_nulls()).rows())


def reference(test: Test, data: Path, work: Path, build: Path | None = None) -> list[str | Path]:
    """The options that say what is known."""
    homologues = data / f"{HOMOLOGUES}.fasta.gz"
    if test.leaving_out is None:
        build = build or work / "build.duckdb"
        if not build.exists():
            run(EVERESTDB, "build", homologues, "-o", build)
        return ["--db", build, f"--threshold={THRESHOLDS[0]}"]
    known: list[str | Path] = [
        "--known",
        data / f"{KNOWN}.fasta.gz",
        "--known-domains",
        data / f"{KNOWN}.domains.tsv.gz",
    ]
    return [*known, test.leaving_out, *(["--homologues", homologues] if test.homologues else [])]


def predict(queries: list[tuple[str, str]], options: list[str | Path], work: Path) -> tuple[pl.DataFrame, float]:
    """The calls, and CPU seconds."""
    fasta, calls = write_fasta(queries, work / "queries.fasta"), work / "calls.tsv"
    _, seconds = run(EVERESTDB, "boundaries", fasta, *options, "-t1", "-o", calls)
    return pl.read_csv(calls, separator="\t", infer_schema_length=None), seconds


def scores(calls: pl.DataFrame, truth: dict[str, list[float]]) -> dict[str, float]:
    """The FIEFDom paper's percentages. F1 also counts the cuts in single domains; MCC is for one against several."""
    verdicts: Counter[tuple[bool, bool]] = Counter()  # By whether a protein has boundaries, and whether it was cut.
    right = extra = missed = 0
    for protein, unused in calls.group_by("protein").agg(pl.col("position").drop_nulls().sort()).iter_rows():
        verdicts[bool(truth[protein]), bool(unused)] += 1
        for boundary in truth[protein]:
            match = next((position for position in unused if abs(position - boundary) <= TOLERANCE), None)
            if match is None:
                missed += 1
            else:
                right += 1
                unused.remove(match)
        extra += len(unused) if truth[protein] else 0
    whole, spoilt, overlooked, cut = (verdicts[has, was] for has in (False, True) for was in (False, True))
    margins = prod((whole + spoilt, whole + overlooked, cut + spoilt, cut + overlooked))
    return {
        "one_domain": 100 * whole / (whole + spoilt),
        "multi_domain": 100 * right / (right + extra + missed),
        "specificity": 100 * right / max(1, right + extra),
        "sensitivity": 100 * right / (right + missed),
        "f1": 200 * right / (calls["position"].count() + right + missed),
        "mcc": (whole * cut - spoilt * overlooked) / sqrt(max(1, margins)),
    }


def above(calls: pl.DataFrame, threshold: float) -> pl.DataFrame:
    """The boundaries that a higher threshold would give, since peaks are taken from the highest down."""
    is_weak = (pl.col("call") == "boundary") & (pl.col("confidence") <= threshold)
    return calls.with_columns(
        pl.when(~is_weak).then("position"), call=pl.when(is_weak).then(pl.lit("weaker peak")).otherwise("call")
    )


def by_confidence(calls: pl.DataFrame, truth: dict[str, list[float]]) -> pl.DataFrame:
    """How often each kind of call is right. For `no evidence`, that is how often the protein has one domain."""
    errors = [
        min((abs((position or 0) - boundary) for boundary in truth[protein]), default=None)
        for protein, position in calls["protein", "position"].iter_rows()
    ]
    error = pl.col("error")
    placed = pl.col("right") & pl.col("position").is_not_null()
    return (
        calls.with_columns(error=pl.Series(errors, dtype=pl.Float64))
        .with_columns(
            right=pl.when(call="boundary").then(error <= TOLERANCE).otherwise(error.is_null()).fill_null(False)
        )
        .group_by("call", at_least=pl.max_horizontal(bar * (pl.col("confidence") >= bar) for bar in (0.3, 0.5, 0.8)))
        .agg(
            n=pl.len(),
            confidence=100 * pl.col("confidence").mean(),
            right=100 * pl.col("right").mean(),
            median_error=error.filter(placed).median(),
            within_uncertainty=100 * (error <= pl.col("uncertainty")).filter(placed).mean(),
        )
        .sort("call", "at_least")
    )


def psiblast_seconds(queries: list[tuple[str, str]], data: Path, work: Path) -> float:
    """The paper's two runs for each query: three rounds for the profile, then its fragments up to an E of 10,000."""
    for name in (HOMOLOGUES, KNOWN):
        run("makeblastdb", "-dbtype", "prot", "-in", write_fasta(read_sequences(data, name).items(), work / name))
    seconds, profile = 0.0, work / "profile"
    quiet = ("-outfmt", "6", "-logfile", work / "psiblast.log")
    for query in queries:
        fasta = write_fasta([query], work / "one.fasta")
        profile.unlink(missing_ok=True)
        first = ("-query", fasta, "-db", work / HOMOLOGUES, "-num_iterations", "3", "-out_pssm", profile)
        seconds += run("psiblast", *first, *quiet)[1]
        start = ("-in_pssm", profile) if profile.exists() else ("-query", fasta)  # No hits leave no profile.
        seconds += run("psiblast", *start, "-db", work / KNOWN, "-evalue", "10000", *quiet)[1]
    return seconds


def measure(arguments: argparse.Namespace, work: Path) -> None:
    data, figures = arguments.data, []
    for name in dict.fromkeys(arguments.tests):
        test = TESTS[name]
        queries, truth = (
            sampled(data, test.queries, arguments.sample),
            true_boundaries(read_domains(data, test.queries)),
        )
        calls, seconds = predict(queries, reference(test, data, work, arguments.build), work)
        if test.leaving_out is None:
            sweep = ({"threshold": bar, **scores(above(calls, bar), truth)} for bar in THRESHOLDS)
            show(f"By threshold, of which {BUILD_THRESHOLD} is the default", pl.DataFrame(sweep))
            calls = above(calls, BUILD_THRESHOLD)
        figures.append({"test": name, "queries": len(queries), **scores(calls, truth), "cpu": seconds})
        show(f"Calls: {name}", by_confidence(calls, truth))
    show("Scores", pl.DataFrame(figures), precision=3)
    if arguments.psiblast:
        queries = sampled(data, KNOWN, arguments.psiblast)
        seconds = predict(queries, reference(TESTS["jack-knife"], data, work), work)[1]
        times = {"everestdb": seconds, "psiblast": psiblast_seconds(queries, data, work)}
        show(f"CPU seconds for {len(queries)} queries", pl.DataFrame(times))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sample", type=int, metavar="N", help="use this many queries of each set")
    parser.add_argument("--tests", nargs="*", choices=list(TESTS), default=list(TESTS))
    parser.add_argument("--psiblast", type=int, metavar="N", help="time psiblast and everestdb on this many queries")
    parser.add_argument("--build", type=Path, metavar="FILE", help=f"a build of {HOMOLOGUES}; made if it is missing")
    with tempfile.TemporaryDirectory() as work:
        measure(parser.parse_args(), Path(work))


if __name__ == "__main__":
    main()
