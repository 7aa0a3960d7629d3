"""`scan LIBRARY` beside `hmmsearch --cut_ga`: agreement, CPU time on one thread, and peak memory.

    python benchmarks/library.py LIBRARY.hmm WORK PROTEINS.fasta...

Needs HMMER. Its table and time are kept in WORK, so it runs once for each library and set of proteins. `scan` is
timed as a whole command, after a first run has filled its cache.
"""

import os
import resource
import sys
from pathlib import Path

import polars as pl
from measuring import EVERESTDB, run, show
from xopen import xopen

COLUMNS = ["protein", "name", "seq_start", "seq_end", "bit_score"]


def hmmsearch(library: Path, fasta: Path, stem: Path) -> tuple[pl.DataFrame, float]:
    plain, table, seconds = (Path(f"{stem}.{ending}") for ending in ("fasta", "domtblout", "seconds"))
    if not seconds.exists():
        with xopen(fasta, "rb") as file:
            plain.write_bytes(file.read())
        options = "--cpu=0", "--cut_ga", "--noali", "-o", os.devnull, "--domtblout", table
        seconds.write_text(str(run("hmmsearch", *options, library, plain)[1]))
    cells = (line.split() for line in table.read_text().splitlines() if not line.startswith("#"))
    rows = [(row[0], row[3], int(row[19]), int(row[20]), float(row[13])) for row in cells]
    return pl.DataFrame(rows, COLUMNS, orient="row"), float(seconds.read_text())


def compared(theirs: pl.DataFrame, ours: pl.DataFrame) -> dict[str, float]:
    """Two domains agree if they have the same model and protein, and share half of the shorter."""
    a, b, c, d = (pl.col(name) for name in ("seq_start", "seq_end", "seq_start_right", "seq_end_right"))
    met = (
        theirs.with_row_index()
        .join(ours.select(COLUMNS).with_row_index(), ["protein", "name"])
        .filter(2 * (pl.min_horizontal(b, d) - pl.max_horizontal(a, c) + 1) >= pl.min_horizontal(b - a, d - c) + 1)
    )
    close = (pl.col("bit_score") - pl.col("bit_score_right")).abs() <= 1
    return {
        "its domains": len(theirs),
        "found %": 100 * met["index"].n_unique() / len(theirs),
        "extra %": 100 - 100 * met["index_right"].n_unique() / len(ours),
        "same ends %": 100 * len(met.filter(a == c, b == d)) / len(theirs),
        "within a bit %": 100 * met.filter(close)["index"].n_unique() / len(theirs),
    }


def main(library: Path, work: Path, *sets: Path) -> None:
    work.mkdir(exist_ok=True)
    (one := work / "one.fasta").write_text(
        ">one\nMQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEGIPPDQQRLIFAGKQLEDGRTLSDYNIQKESTLHLVLRLRGG\n"
    )
    rows = [{"proteins": f"one, run {k}", "scan s": run(EVERESTDB, "scan", library, one, "-t", "1")[1]} for k in (1, 2)]
    for fasta in sets:
        name = fasta.name.partition(".")[0]
        theirs, their_seconds = hmmsearch(library, fasta, work / f"{library.stem}.{name}")
        table, seconds = run(EVERESTDB, "scan", library, fasta, "--no-compete", "-t", "1")
        ours = pl.read_csv(table.encode(), separator="\t", schema_overrides={"protein": pl.String, "name": pl.String})
        times = {"scan s": seconds, "hmmsearch s": their_seconds, "ratio": their_seconds / seconds}
        rows.append({"proteins": name, **times, **compared(theirs, ours)})
    show(library.name, pl.DataFrame(rows))
    print(f"Peak memory of any command: {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024} MiB")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
