"""Time the build by stage beside its peers, and every other command on a small and a large database.

    python benchmarks/speed.py DATA WORK [PART...] [--sets NAME...]

DATA holds the protein sets. The peers need MMseqs2 and HMMER, and run just before each of our builds. CPU seconds are
of whole commands, start-up included, with the kernels already compiled.
"""

import argparse
import os
import re
import shutil
import subprocess
import time
import timeit
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import peers
import polars as pl
from builds import Bench, figures, judged
from kernel_rates import kernel_rates
from measuring import EVERESTDB, parse_parts, run, show
from training_sets import HUMAN_AND_YEAST, shuffled, write_fasta

import everestdb
from everestdb.kernels.alphabet import LETTERS, SUBSTITUTION, codes_of, decode

BACTERIA, LARGE = "pfam_xref_bacteria", "swissprot2014_114k"
PROTEINS_PER_PEER_MODEL = 25_000  # On a larger set the peers run only a sample of their models.


@dataclass(frozen=True)
class Timing(Bench):
    sets: list[str]

    def part(self, name: str, rows: slice) -> Path:
        """Some of a set's proteins, drawn at random."""
        return write_fasta(shuffled(self.proteins(name), "protein", "")[rows], self.work / f"part_{rows.start}.fasta")

    def timed_build(self, fasta: Path, *options: str, name: str = "timed") -> dict[str, float]:
        """From nothing, into WORK/NAME.duckdb."""
        output = self.work / f"{name}.duckdb"
        output.unlink(missing_ok=True)
        return timed("build", fasta, "-o", output, "--force", *options) | {"File MiB": output.stat().st_size / 2**20}


def timed(
    *arguments: str | Path, status: int = 0, program: str | Path = EVERESTDB, **environment: str
) -> dict[str, float]:
    start, quiet = time.perf_counter(), {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([program, *arguments], env=os.environ | environment, **quiet)
    _, ended, used = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(ended) == status, arguments
    wall = time.perf_counter() - start
    return {"CPU s": used.ru_utime + used.ru_stime, "Wall s": wall, "Peak MiB": used.ru_maxrss / 1024}


def builds(timing: Timing) -> None:
    """Each set's build, by stage, beside the peers'."""
    timing.timed_build(timing.fasta("demo"))  # Compiles the kernels.
    rows, stages = [], []
    for name in timing.sets:
        proteins = timing.proteins(name)
        one_in = max(1, len(proteins) // PROTEINS_PER_PEER_MODEL) ** 2
        theirs = sum(peers.families(proteins, timing.work, one_in)[1].values())
        ours = timing.timed_build(timing.fasta(name), "--memory=2G")
        rows.append({"Set": name, "Peers' CPU s": theirs, "Ratio": theirs / ours["CPU s"], **ours})
        stages.append(everestdb.open(timing.work / "timed.duckdb").sql("FROM steps").with_columns(set=pl.lit(name)))
    show("Builds", pl.DataFrame(rows), 1)
    by_stage = pl.concat(stages).pivot("set", index="stage", values="cpu_seconds", aggregate_function="sum")
    show("CPU seconds by stage", by_stage, 1)


def small(timing: Timing) -> None:
    """Jobs that are mostly start-up, each the best of three, and `scan` with the last set's families."""
    database, output = timing.built(timing.sets[-1]).path, timing.work / "small.duckdb"
    hundred, one = timing.part("demo", slice(0, 100)), timing.part("demo", slice(100, 101))
    (dna := timing.work / "dna.fasta").write_text("".join(f">gene_{k}\n{'ACGGTCA' * 100}\n" for k in range(100)))
    jobs = {
        "sql": partial(timed, "sql", database, "SELECT 1"),
        "scan, one protein": partial(timed, "scan", database, one),
        "build, 100 proteins": partial(timing.timed_build, hundred, name="small"),
        "refusing DNA": partial(timed, "build", dna, "-o", output, "--force", status=1),
    }
    seconds = {name: min(job()["CPU s"] for _ in range(3)) for name, job in jobs.items()}
    rows = [{"Job": name, "CPU s": spent, "Over sql": spent / seconds["sql"]} for name, spent in seconds.items()]
    show("Small jobs", pl.DataFrame(rows))


def first_run(timing: Timing) -> None:
    """The demo's build with no kernel compiled, and again."""
    with TemporaryDirectory(dir=timing.work) as cache:
        arguments = ("build", timing.fasta("demo"), "-o", Path(cache, "demo.duckdb"), "--force")
        rows = [{"Run": name, **timed(*arguments, NUMBA_CACHE_DIR=cache)} for name in ("first", "second")]
    show("Compiling", pl.DataFrame(rows), 1)


def add(timing: Timing) -> None:
    """A tenth of each set, added to a build of the rest."""
    rows, path = [], timing.work / "timed.duckdb"
    for name in timing.sets:
        tenth = len(timing.proteins(name)) // 10
        timing.timed_build(timing.part(name, slice(tenth, None)))
        ids = everestdb.open(path).families()["family"]
        measured, database = timed("add", path, timing.part(name, slice(0, tenth))), everestdb.open(path)
        kept = 100 * ids.is_in(database.families()["family"].implode()).mean()
        quality = figures(judged(database, timing.known(name)))
        rows.append({"Set": name, "CPU s": measured["CPU s"], "Ids kept, %": kept, **quality})
    show("Adding a tenth", pl.DataFrame(rows), 1)


def _with_mutants(path: Path, proteins: pl.Series, n_each: int, share: float) -> Path:
    """Copies in which this share of the residues is drawn again, by BLOSUM62."""
    rng, thresholds, mutants = np.random.default_rng(0), SUBSTITUTION.cumsum(axis=1)[:, :-1], []
    for residues in proteins.to_list() * n_each:
        codes = codes_of(residues.encode()).clip(max=len(LETTERS) - 1)
        drawn = (rng.random((len(codes), 1)) > thresholds[codes]).sum(axis=1)
        mutants.append(decode(np.where(rng.random(len(codes)) < share, drawn, codes)))
    return write_fasta(pl.DataFrame({"residues": mutants}).with_row_index("protein"), path)


def _least_memory(*arguments: object) -> str:
    refusal = subprocess.run([EVERESTDB, *map(str, arguments), "--memory=1M"], capture_output=True, text=True)
    return re.findall(r"need at least (\d+M)", refusal.stderr)[0]


def limits(timing: Timing) -> None:
    """The inputs that are hardest on time and memory, each within the least memory that it is allowed."""
    proteins, known, work = timing.proteins(HUMAN_AND_YEAST), timing.known(HUMAN_AND_YEAST), timing.work
    proteins = proteins.filter(pl.col("residues").str.len_bytes().is_between(300, 1500))
    mosaics = proteins.join(
        known.group_by("protein").len().filter(pl.col("len") >= 6), "protein", maintain_order="left"
    )
    inputs = {
        "one family of 5,000": _with_mutants(work / "family_5000.fasta", proteins["residues"][:1], 5000, 0.4),
        "one family of 20,000": _with_mutants(work / "family_20000.fasta", proteins["residues"][:1], 20_000, 0.4),
        "repeats and mosaics": _with_mutants(work / "mosaics.fasta", mosaics["residues"], 6, 0.25),
    }
    rows, output = [], work / "timed.duckdb"
    for name, fasta in inputs.items():
        limit = _least_memory("build", fasta, "-o", output, "--force", "--threads=2")
        rows.append({"Input": name, "Limit": limit, **timing.timed_build(fasta, "--threads=2", f"--memory={limit}")})
    adding = ("add", shutil.copy(timing.built(LARGE).path, output), timing.fasta("pfam_xref_ecoli"), "--threads=2")
    limit = _least_memory(*adding)
    rows.append({"Input": f"E. coli added to {LARGE}", "Limit": limit, **timed(*adding, f"--memory={limit}")})
    show("Hard inputs", pl.DataFrame(rows), 1)


def _gathered(database: everestdb.FamilyDatabase, fasta: Path) -> tuple[pl.DataFrame, float]:
    """The hits of hmmsearch with the exported models, and its CPU seconds."""
    database.export("hmm", models := fasta.with_name("families.hmm"))
    return peers.hmmsearch(models, fasta, "--cut_ga")


def _is_met(spans: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    """For each span: its family, and whether one of the others of that family overlaps it."""
    meets = (pl.col("seq_start") <= pl.col("seq_end_right")) & (pl.col("seq_start_right") <= pl.col("seq_end"))
    return (
        spans.join(others, ["protein", "family"], "left")
        .group_by("protein", "family", "seq_start")
        .agg(met=meets.any())
    )


def scan(timing: Timing) -> None:
    """Each set's families on E. coli and on the set itself, beside hmmsearch with their exported models."""
    rows = []
    for name in timing.sets:
        database, fasta = timing.built(name), timing.part("pfam_xref_ecoli", slice(0, None))
        (hits, theirs), (_, ours) = _gathered(database, fasta), run(EVERESTDB, "scan", database.path, fasta, "-t1")
        found = _is_met(hits, database.scan(fasta, compete=False))["met"]
        domains, fasta = database.sql("FROM domains"), timing.part(name, slice(0, None))
        again = domains.join(database.scan(fasta), ["protein", "seq_start", "seq_end", "family"], "semi")
        rows.append(
            {
                "Families of": name,
                "hmmsearch CPU s": theirs,
                "scan CPU s": ours,
                "Ratio": theirs / ours,
                "Its hits": len(hits),
                "That scan finds, %": 100 * found.mean(),
                "Own domains given back, %": 100 * len(again) / len(domains),
                "And by hmmsearch, %": 100 * _is_met(domains, _gathered(database, fasta)[0])["met"].mean(),
            }
        )
    show("Scan", pl.DataFrame(rows), 1)


def commands(timing: Timing) -> None:
    """The commands that exports.py does not time, on each set's database: from the command line, and in Python."""
    rows, one, table = [], timing.part("demo", slice(0, 1)), timing.work / "known.tsv"
    for name in timing.sets:
        path = Path(shutil.copy(timing.built(name).path, timing.work / "copy.duckdb"))
        database = everestdb.open(path)
        database.export("tsv", table)
        calls = {
            "annotate": ([path, "--reference", table], partial(database.annotate, table)),
            "evaluate": ([path], database.evaluate),
            "scan": ([path, one], partial(database.scan, one)),
            "search": ([one, path], partial(database.search, one)),
            "boundaries": ([one, "--db", path], partial(database.boundaries, one)),
            "check": ([path], None),
        }
        for command, (arguments, call) in calls.items():
            seconds = [min(run(EVERESTDB, command, *arguments)[1] for _ in range(2))]
            seconds += [min(timeit.repeat(call, timer=time.process_time, repeat=2, number=1))] if call else []
            rows.append({"Command": command, "set": name, "cpu": " / ".join(f"{each:.2f}" for each in seconds)})
    show("CPU seconds, each the better of two", pl.DataFrame(rows).pivot("set", index="Command", values="cpu"))


def kernels(timing: Timing) -> None:
    """The vector kernels beside the processor's limit."""
    show("Kernels, billions of cells a second on one core", kernel_rates(), 1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", nargs="+", metavar="NAME", default=["demo", BACTERIA, HUMAN_AND_YEAST, LARGE])
    given, chosen = parse_parts(parser, (builds, small, first_run, limits, add, scan, commands, kernels))
    for part in chosen:
        part(Timing(given.data, given.work, given.sets))
