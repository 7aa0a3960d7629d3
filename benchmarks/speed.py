"""Time the build by stage beside its peers, and every other command on a small and a large database.

    python benchmarks/speed.py DATA SCORERS WORK [PART...]

DATA holds the protein sets and SCORERS holds peers.py, which needs MMseqs2 and HMMER. The peers run just before
each of our builds. CPU seconds are of whole commands, start-up included, with the kernels already compiled.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from kernel_rates import kernel_rates
from measuring import EVERESTDB, run, show
from quality import figures
from train_selector import TRAINING_SET, read_domains, write_fasta

import everestdb
from everestdb.inputs.proteins import read_proteins
from everestdb.kernels.alphabet import LETTERS, SUBSTITUTION, codes_of, decode

LARGE = "swissprot2014_114k"
SETS = {"demo": 1, "pfam_xref_bacteria": 1, TRAINING_SET: 1, LARGE: 20}  # The peers run one model in this many.


def build(fasta: Path, output: Path, *options: str, command: str = "build") -> dict[str, float]:
    arguments = ["build", fasta, "-o", output, "--force"] if command == "build" else ["add", output, fasta]
    start = time.perf_counter()
    process = subprocess.Popen([EVERESTDB, *arguments, *options], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    assert status == 0, arguments
    wall, megabytes = time.perf_counter() - start, output.stat().st_size / 2**20
    return {
        "cpu": used.ru_utime + used.ru_stime,
        "wall": wall,
        "peak MiB": used.ru_maxrss / 1024,
        "file MiB": megabytes,
    }


def write_part(data: Path, name: str, path: Path, rows: pl.Expr) -> Path:
    """`rows` chooses by the column `index`, or by `drawn`, which is the same numbers shuffled."""
    proteins = read_proteins(data / f"{name}.fasta.gz").proteins.with_row_index()
    return write_fasta(path, proteins.with_columns(drawn=pl.col("index").shuffle(0)).filter(rows))


def peers(data: Path, scorers: Path, work: Path) -> None:
    build(data / "demo.fasta.gz", work / "demo.duckdb")  # Compiles the kernels.
    rows, stages = [], []
    for name, every in SETS.items():
        fasta, folder = data / f"{name}.fasta.gz", work / f"{name}.peers"
        shutil.rmtree(folder, ignore_errors=True)
        steps = [
            run(sys.executable, scorers / "peers.py", step, fasta, folder, f"--every={every}")[0]
            for step in ("clusters", "models")
        ]
        theirs = sum(seconds for step in steps for seconds in json.loads(step).values())
        ours = build(fasta, work / f"{name}.duckdb", "--memory=2G")
        rows.append({"set": name, "peers' cpu": theirs, **ours, "ratio": theirs / ours["cpu"]})
        stages.append(everestdb.open(work / f"{name}.duckdb").sql("FROM steps").with_columns(set=pl.lit(name)))
    tenth = write_part(data, LARGE, work / "tenth.fasta", pl.col("drawn") % 10 == 0)
    rows.append({"set": f"a tenth of {LARGE}", **build(tenth, work / "tenth.duckdb", "--memory=2G")})
    show("Builds", pl.DataFrame(rows), 1)
    show(
        "CPU seconds by stage",
        pl.concat(stages).pivot("set", index="stage", values="cpu_seconds", aggregate_function="sum"),
        1,
    )


def threads(data: Path, scorers: Path, work: Path) -> None:
    fasta = data / f"{TRAINING_SET}.fasta.gz"
    with ThreadPoolExecutor() as pool:
        apart = list(pool.map(lambda k: build(fasta, work / f"apart_{k}.duckdb", "--threads=1"), range(2)))
    rows = [{"run": "one thread, beside another such build", **measured} for measured in apart]
    show(
        "Threads",
        pl.DataFrame([*rows, {"run": "two threads", **build(fasta, work / "together.duckdb", "--threads=2")}]),
        1,
    )


def add(data: Path, scorers: Path, work: Path) -> None:
    is_last = pl.col("index") >= 0.9 * pl.len()
    first, last = (
        write_part(data, TRAINING_SET, work / f"{k}.fasta", rows) for k, rows in enumerate((~is_last, is_last))
    )
    build(first, path := work / "added.duckdb")
    ids = everestdb.open(path).families()["family"]
    measured, database = build(last, path, command="add"), everestdb.open(path)
    kept = 100 * ids.is_in(database.families()["family"].implode()).mean()
    quality = figures(database.sql("FROM domains"), read_domains(data, TRAINING_SET))
    show("Adding the last tenth", pl.DataFrame([{"cpu": measured["cpu"], "ids kept %": kept, **quality}]), 1)


def _with_mutants(path: Path, proteins: pl.Series, n_each: int, share: float) -> Path:
    """Copies in which this share of the residues is drawn again, by BLOSUM62."""
    rng, thresholds, mutants = np.random.default_rng(0), SUBSTITUTION.cumsum(axis=1)[:, :-1], []
    for residues in proteins.to_list() * n_each:
        codes = codes_of(residues.encode()).clip(max=len(LETTERS) - 1)
        drawn = (rng.random((len(codes), 1)) > thresholds[codes]).sum(axis=1)
        mutants.append(decode(np.where(rng.random(len(codes)) < share, drawn, codes)))
    return write_fasta(path, pl.DataFrame({"residues": mutants}).with_row_index("protein"))


def _least_memory(*arguments: object) -> str:
    refusal = subprocess.run([EVERESTDB, *map(str, arguments), "--memory=1M"], capture_output=True, text=True)
    return re.findall(r"need at least (\d+M)", refusal.stderr)[0]


def limits(data: Path, scorers: Path, work: Path) -> None:
    """The inputs that are hardest on time and memory, each within the least memory that it is allowed."""
    proteins, known = read_proteins(data / f"{TRAINING_SET}.fasta.gz").proteins, read_domains(data, TRAINING_SET)
    proteins = proteins.filter(pl.col("residues").str.len_bytes().is_between(300, 1500))
    mosaics = proteins.join(
        known.group_by("protein").len().filter(pl.col("len") >= 6), "protein", maintain_order="left"
    )
    inputs = {
        "one family of 5,000": _with_mutants(work / "family_5000.fasta", proteins["residues"][:1], 5000, 0.4),
        "one family of 20,000": _with_mutants(work / "family_20000.fasta", proteins["residues"][:1], 20_000, 0.4),
        "repeats and mosaics": _with_mutants(work / "mosaics.fasta", mosaics["residues"], 6, 0.25),
    }
    rows, output = [], work / "limits.duckdb"
    for name, fasta in inputs.items():
        limit = _least_memory("build", fasta, "-o", output, "--force", "--threads=2")
        rows.append({"input": name, "limit": limit, **build(fasta, output, "--threads=2", f"--memory={limit}")})
    shutil.copy(work / f"{LARGE}.duckdb", output)
    fasta = data / "pfam_xref_ecoli.fasta.gz"
    limit = _least_memory("add", output, fasta, "--threads=2")
    measured = build(fasta, output, "--threads=2", f"--memory={limit}", command="add")
    show("Hard inputs", pl.DataFrame([*rows, {"input": f"E. coli added to {LARGE}", "limit": limit, **measured}]), 1)


def _gathered(database: everestdb.FamilyDatabase, fasta: Path, work: Path) -> tuple[pl.DataFrame, float]:
    """The hits of hmmsearch with the exported models, and its CPU seconds."""
    models, table = work / "families.hmm", work / "hmmsearch.txt"
    database.export("hmm", models)
    _, seconds = run(
        "hmmsearch", "--cpu=0", "--cut_ga", "--noali", "-o", os.devnull, "--domtblout", table, models, fasta
    )
    lines = [line.split() for line in table.read_text().splitlines() if not line.startswith("#")]
    schema = {"protein": pl.String, "family": pl.String, "seq_start": pl.Int32, "seq_end": pl.Int32}
    return pl.DataFrame([(f[0], f[3], int(f[17]), int(f[18])) for f in lines], schema, orient="row"), seconds


def _is_met(spans: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    """For each span: its family, and whether one of the others of that family overlaps it."""
    meets = (pl.col("seq_start") <= pl.col("seq_end_right")) & (pl.col("seq_start_right") <= pl.col("seq_end"))
    return (
        spans.join(others, ["protein", "family"], "left")
        .group_by("protein", "family", "seq_start")
        .agg(met=meets.any())
    )


def scan(data: Path, scorers: Path, work: Path) -> None:
    rows, everything = [], pl.lit(True)
    for families, name, chosen in (
        (TRAINING_SET, "pfam_xref_ecoli", everything),
        (TRAINING_SET, "demo", everything),
        ("pfam_xref_bacteria", "pfam31_yeast", everything),
        (LARGE, "demo", everything),
        (TRAINING_SET, "demo", pl.col("index") == 0),
    ):
        database, fasta = (
            everestdb.open(work / f"{families}.duckdb"),
            write_part(data, name, work / "scanned.fasta", chosen),
        )
        (hits, theirs), (_, ours) = (
            _gathered(database, fasta, work),
            run(EVERESTDB, "scan", database.path, fasta, "-t1"),
        )
        rows.append(
            {
                "families of": families,
                "proteins": fasta.read_text().count(">"),
                "hmmsearch": theirs,
                "scan": ours,
                "ratio": theirs / ours,
                "its hits": len(hits),
                "found %": _is_met(hits, database.scan(fasta, compete=False)).select(100 * pl.col("met").mean()).item(),
            }
        )
    show("Scan", pl.DataFrame(rows), 1)
    own = database.scan(data / f"{TRAINING_SET}.fasta.gz")
    again = database.sql("FROM domains").join(own, ["protein", "seq_start", "seq_end", "family"], "semi")
    print(f"Scanning the build's input gives back {len(again):,} of {database.info()['n_domains']:,} domains.")
    for name in ("demo", "pfam_xref_bacteria"):
        database, fasta = (
            everestdb.open(work / f"{name}.duckdb"),
            write_part(data, name, work / "scanned.fasta", everything),
        )
        members = _is_met(database.sql("FROM domains"), _gathered(database, fasta, work)[0])
        enough = members.group_by("family").agg(pl.col("met").mean() >= 0.9)["met"]
        print(f"hmmsearch finds {members['met'].mean():.1%} of the domains of {name} again,", end=" ")
        print(f"and 90% or more in {enough.sum():,} of its {len(enough):,} families.")


def commands(data: Path, scorers: Path, work: Path) -> None:
    rows, query = [], "SELECT * FROM families ORDER BY n_domains DESC LIMIT 10"
    one = write_part(data, "demo", work / "one.fasta", pl.col("index") == 0)
    for name in ("demo", LARGE):
        path = Path(shutil.copy(work / f"{name}.duckdb", work / "copy.duckdb"))
        database, table = everestdb.open(path), work / "known.tsv"
        family, protein = database.sql("SELECT family, protein FROM domains ORDER BY ALL LIMIT 1").row(0)
        database.export("tsv", table)
        calls = {
            "sql": ([query], partial(database.sql, query)),
            "info": ([], database.info),
            "families": ([], database.families),
            "family": ([family], partial(database.members, family)),
            "protein": ([protein], partial(database.protein, protein)),
            "annotate": (["--reference", table], partial(database.annotate, table)),
            "evaluate": ([], database.evaluate),
            "scan": ([one], partial(database.scan, one)),
            "check": ([], None),
            **{
                f"export {kind}": ([kind, "-o", work / "out"], partial(database.export, kind, work / "out"))
                for kind in ("hmm", "stockholm", "gff3", "report")
            },
        }
        bare = f"import duckdb, sys; duckdb.connect(sys.argv[1], read_only=True).execute({query!r}).fetchall()"
        rows.append(
            {"command": "duckdb alone", "column": f"{name} CLI", "cpu": run(sys.executable, "-c", bare, path)[1]}
        )
        rows.append({"command": "--help", "column": f"{name} CLI", "cpu": run(EVERESTDB, "--help")[1]})
        for command, (arguments, call) in calls.items():
            rows.append(
                {
                    "command": command,
                    "column": f"{name} CLI",
                    "cpu": run(EVERESTDB, command.split()[0], path, *arguments)[1],
                }
            )
            if call:
                start = time.process_time()
                call()
                rows.append({"command": command, "column": f"{name} Python", "cpu": time.process_time() - start})
        one_query = run(EVERESTDB, "search", one, path)[1], run(EVERESTDB, "boundaries", one, "--db", path)[1]
        rows += [
            {"command": command, "column": f"{name} CLI", "cpu": cpu}
            for command, cpu in zip(("search", "boundaries"), one_query, strict=True)
        ]
    show("CPU seconds of the other commands", pl.DataFrame(rows).pivot("column", index="command", values="cpu"))


def kernels(data: Path, scorers: Path, work: Path) -> None:
    show("Kernels, billions of cells a second on one core", kernel_rates(), 1)


PARTS = {part.__name__: part for part in (peers, threads, limits, add, scan, commands, kernels)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for folder in ("data", "scorers", "work"):
        parser.add_argument(folder, type=Path)
    parser.add_argument("parts", nargs="*", help=f"Any of {', '.join(PARTS)}. Default: all.")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    for part in arguments.parts or PARTS:
        PARTS[part](arguments.data, arguments.scorers, arguments.work)
