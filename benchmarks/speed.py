"""Time the build by stage beside its peers, and every other command on a small and a large database.

    python benchmarks/speed.py DATA SCORERS WORK [PART...]

DATA holds the protein sets and SCORERS holds peers.py, which needs MMseqs2 and HMMER. The peers run once for each
set and WORK folder. CPU seconds are of whole commands, start-up included, with the kernels already compiled.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import polars as pl
from kernel_rates import kernel_rates
from measuring import EVERESTDB, run, show
from quality import figures
from train_selector import TRAINING_SET, read_domains

import everestdb
from everestdb.formats.proteins import read_proteins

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
    chosen = proteins.with_columns(drawn=pl.col("index").shuffle(0)).filter(rows)
    path.write_text("".join(f">{name}\n{residues}\n" for name, residues in chosen.select("protein", "residues").rows()))
    return path


def peers(data: Path, scorers: Path, work: Path) -> None:
    build(data / "demo.fasta.gz", work / "demo.duckdb")  # Compiles the kernels.
    rows, stages = [], []
    for name, every in SETS.items():
        fasta, folder = data / f"{name}.fasta.gz", work / f"{name}.peers"
        if not (saved := folder / "seconds.json").exists():
            steps = [
                run(sys.executable, scorers / "peers.py", step, fasta, folder, f"--every={every}")[0]
                for step in ("clusters", "models")
            ]
            saved.write_text(json.dumps(json.loads(steps[0]) | json.loads(steps[1])))
        theirs, ours = sum(json.loads(saved.read_text()).values()), build(fasta, work / f"{name}.duckdb", "--memory=2G")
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


def scan(data: Path, scorers: Path, work: Path) -> None:
    """Human and yeast families on E. coli, and on one protein."""
    database, models, table = (
        everestdb.open(work / f"{TRAINING_SET}.duckdb"),
        work / "families.hmm",
        work / "hmmsearch.txt",
    )
    database.export("hmm", models)
    rows = []
    for name, chosen in (("pfam_xref_ecoli", pl.lit(True)), ("demo", pl.lit(True)), ("demo", pl.col("index") == 0)):
        fasta = write_part(data, name, work / "scanned.fasta", chosen)
        theirs = run(
            "hmmsearch", "--cpu=0", "--cut_ga", "--noali", "-o", os.devnull, "--domtblout", table, models, fasta
        )[1]
        ours = run(EVERESTDB, "scan", database.path, fasta, "-t1")[1]
        lines = [line.split() for line in table.read_text().splitlines() if not line.startswith("#")]
        hits = pl.DataFrame(
            [(f[0], f[3], int(f[17]), int(f[18])) for f in lines], ["protein", "family", "start", "end"], orient="row"
        )
        offered = database.scan(fasta, compete=False)
        found = (
            hits.join(offered, ["protein", "family"]).filter(
                pl.col("start") <= pl.col("seq_end"), pl.col("seq_start") <= pl.col("end")
            )
            if lines
            else hits
        )
        share = 100 * len(found.select(hits.columns).unique()) / max(1, len(hits))
        rows.append(
            {
                "proteins": fasta.read_text().count(">"),
                "hmmsearch": theirs,
                "scan": ours,
                "ratio": theirs / ours,
                "its hits": len(hits),
                "found %": share,
            }
        )
    show("Scan", pl.DataFrame(rows), 1)
    own = database.scan(data / f"{TRAINING_SET}.fasta.gz")
    again = database.sql("FROM domains").join(own, ["protein", "seq_start", "seq_end", "family"], "semi")
    print(f"Scanning the build's input gives back {len(again):,} of {database.info()['n_domains']:,} domains.")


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


PARTS = {part.__name__: part for part in (peers, threads, add, scan, commands, kernels)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for folder in ("data", "scorers", "work"):
        parser.add_argument(folder, type=Path)
    parser.add_argument("parts", nargs="*", help=f"Any of {', '.join(PARTS)}. Default: all.")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    for part in arguments.parts or PARTS:
        PARTS[part](arguments.data, arguments.scorers, arguments.work)
