"""Score `everestdb boundaries` on proteins whose domains are known from their structures.

    python benchmarks/boundaries.py DATA SCORERS WORK [--sample 1000] [--psiblast 40]

DATA holds the protein sets, and SCORERS holds the scorer, boundaries.py. CPU seconds are of whole commands on one
thread, start-up included.
"""

import argparse
import json
import sys
from pathlib import Path

import polars as pl
from measuring import EVERESTDB, run, show

from everestdb.inputs.proteins import read_proteins

KNOWN, OTHER, HOMOLOGUES = "scope207_40", "fupred_scope207", "swissprot2014_114k"
TOLERANCE = 20
# The queries, whether there are homologues, and the options.
TESTS = {
    "jack-knife": (KNOWN, True, "--max-identity=1"),
    "no homologues": (KNOWN, False, "--max-identity=1"),
    "FUpred's set": (OTHER, True, "--max-identity=0.4"),
    "family left out": (KNOWN, True, "--leave-out=family"),
    "superfamily left out": (KNOWN, True, "--leave-out=clan"),
}


def sampled(data: Path, name: str, size: int | None) -> tuple[pl.DataFrame, pl.DataFrame]:
    proteins = read_proteins(data / f"{name}.fasta.gz").proteins.sample(fraction=1, shuffle=True, seed=7)[:size]
    domains = pl.read_csv(data / f"{name}.domains.tsv.gz", separator="\t", quote_char=None)
    return proteins, domains.join(proteins, on="protein", how="semi", maintain_order="left")


def write_fasta(proteins: pl.DataFrame, path: Path) -> Path:
    path.write_text("".join(f">{name}\n{residues}\n" for name, residues in proteins["protein", "residues"].rows()))
    return path


def predict(data: Path, work: Path, proteins: pl.DataFrame, homologues: bool, option: str) -> float:
    """Writes WORK/calls.tsv, and returns the CPU seconds."""
    known = ("--known", data / f"{KNOWN}.fasta.gz", "--known-domains", work / "known.tsv")
    more = ("--homologues", data / f"{HOMOLOGUES}.fasta.gz") * homologues
    queries = write_fasta(proteins, work / "queries.fasta")
    return run(EVERESTDB, "boundaries", queries, *known, *more, option, "-t1", "-o", work / "calls.tsv")[1]


def judged(calls: pl.DataFrame, domains: pl.DataFrame) -> pl.DataFrame:
    """How often each kind of call is right. For `no evidence`, that is how often the protein has one domain."""
    cuts = domains.sort("protein", "start").select("protein", cut=pl.col("end").shift().over("protein")).drop_nulls()
    errors = calls.join(cuts, on="protein", how="left").group_by(calls.columns)
    error = pl.col("error")
    return (
        errors.agg(error=(pl.col("position") - pl.col("cut")).abs().min(), one_domain=pl.col("cut").is_null().all())
        .with_columns(right=pl.when(call="boundary").then(error <= TOLERANCE).otherwise("one_domain").fill_null(False))
        .group_by("call", confident=pl.col("confidence") >= 0.8)
        .agg(
            n=pl.len(),
            right=100 * pl.col("right").mean(),
            median_error=error.filter("right").median(),
            within_uncertainty=100 * (error <= pl.col("uncertainty")).filter("right").mean(),
        )
        .sort("call", "confident")
    )


def psiblast_seconds(data: Path, work: Path, queries: pl.DataFrame) -> float:
    """The paper's two runs for each query: three rounds for the profile, then its fragments up to an E of 10,000."""
    for name in (HOMOLOGUES, KNOWN):
        fasta = write_fasta(read_proteins(data / f"{name}.fasta.gz").proteins, work / f"{name}.fasta")
        run("makeblastdb", "-dbtype", "prot", "-in", fasta, "-out", work / name)
    seconds, profile = 0.0, work / "profile"
    quiet = ("-outfmt", "6", "-logfile", work / "psiblast.log")
    for query in queries.iter_slices(1):
        fasta = write_fasta(query, work / "one.fasta")
        profile.unlink(missing_ok=True)
        first = ("-query", fasta, "-db", work / HOMOLOGUES, "-num_iterations", "3", "-out_pssm", profile)
        seconds += run("psiblast", *first, *quiet)[1]
        start = ("-in_pssm", profile) if profile.exists() else ("-query", fasta)  # No hits leave no profile.
        seconds += run("psiblast", *start, "-db", work / KNOWN, "-evalue", "10000", *quiet)[1]
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("data", "scorers", "work"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--sample", type=int, metavar="N", help="use this many queries of each set")
    parser.add_argument("--tests", nargs="*", choices=list(TESTS), default=list(TESTS))
    parser.add_argument("--psiblast", type=int, metavar="N", help="time psiblast and everestdb on this many queries")
    arguments = parser.parse_args()
    data, work = arguments.data, arguments.work
    work.mkdir(parents=True, exist_ok=True)
    sampled(data, KNOWN, None)[1].write_csv(work / "known.tsv", separator="\t")

    figures = []
    for test in arguments.tests:
        name, homologues, option = TESTS[test]
        proteins, domains = sampled(data, name, arguments.sample)
        domains.write_csv(work / "truth.tsv", separator="\t")
        seconds = predict(data, work, proteins, homologues, option)
        scores = run(sys.executable, arguments.scorers / "boundaries.py", work / "calls.tsv", work / "truth.tsv")[0]
        figures.append({"test": test, "queries": len(proteins), **json.loads(scores), "cpu": seconds})
        show(
            f"Calls: {test}", judged(pl.read_csv(work / "calls.tsv", separator="\t", infer_schema_length=None), domains)
        )
    show("Scores", pl.DataFrame(figures), precision=3)
    if arguments.psiblast:
        queries = sampled(data, KNOWN, arguments.psiblast)[0]
        ours, theirs = predict(data, work, queries, True, "--max-identity=1"), psiblast_seconds(data, work, queries)
        show(f"CPU seconds for {len(queries)} queries", pl.DataFrame({"everestdb": ours, "psiblast": theirs}))


if __name__ == "__main__":
    main()
