"""`scan` with a library of Pfam's full size, in HMMER's text: CPU time and peak memory.

    python benchmarks/large_library.py LIBRARY.hmm WORK PROTEINS.fasta DATABASE...

The library is filled up with the exported models of the databases, and is kept in WORK.
"""

import os
import resource
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

import polars as pl
from measuring import EVERESTDB, run, show

from everestdb.inputs.hmm_files import read_hmms


def fill(large: Path, library: Path, databases: Sequence[Path]) -> None:
    exported = large.with_name("exported.hmm")
    with large.open("wb") as file:
        for model in read_hmms(library):
            model.write(file)
        for database in databases:
            run(EVERESTDB, "export", database, "hmm", "-o", exported)
            with exported.open("rb") as lines:
                file.writelines(line.replace(b"  EV", f"  {database.stem}_EV".encode()) for line in lines)
            exported.unlink()


def main(library: Path, work: Path, fasta: Path, *databases: Path) -> None:
    work.mkdir(exist_ok=True)
    shutil.rmtree(work / "cache", ignore_errors=True)
    os.environ["XDG_CACHE_HOME"], large = str(work / "cache"), work / "large.hmm"
    if not large.exists():
        fill(large, library, databases)
    with large.open("rb") as lines:
        n_models = sum(line == b"//\n" for line in lines)
    (one := work / "one.fasta").write_text(
        ">one\nMQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEGIPPDQQRLIFAGKQLEDGRTLSDYNIQKESTLHLV\n"
    )
    rows = []
    for title, proteins in (("one protein, filling the cache", one), (fasta.name, fasta)):
        table, seconds = run(EVERESTDB, "scan", large, proteins, "--no-compete", "-t", "1", "--memory", "1G")
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024
        rows.append({"scan of": title, "domains": table.count("\n") - 1, "CPU s": seconds, "peak MiB so far": peak})
    show(f"{n_models:,} models in {large.stat().st_size / 1e9:.1f} GB", pl.DataFrame(rows))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
