"""`scan` with a library of Pfam's full size, made of renamed copies of a smaller one: CPU time and peak memory.

    python benchmarks/large_library.py LIBRARY.hmm WORK PROTEINS.fasta

Every copy finds its domains again, so there are more hits to score than with all of Pfam.
"""

import os
import resource
import sys
from pathlib import Path

import polars as pl
from measuring import EVERESTDB, run, show

from everestdb.inputs.hmm_files import read_hmms

N_COPIES = 9


def main(library: Path, work: Path, fasta: Path) -> None:
    work.mkdir(exist_ok=True)
    os.environ["XDG_CACHE_HOME"] = str(work)
    large, n_models = work / "large.h3m", 0
    with large.open("wb") as file:
        for _ in range(N_COPIES):
            for model in read_hmms(library):
                n_models += 1
                model.name = model.accession = f"M{n_models}"
                model.write(file, binary=True)
    (one := work / "one.fasta").write_text(
        ">one\nMQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEGIPPDQQRLIFAGKQLEDGRTLSDYNIQKESTLHLV\n"
    )
    rows = []
    for title, proteins in (("one protein, filling the cache", one), (fasta.name, fasta)):
        table, seconds = run(EVERESTDB, "scan", large, proteins, "--no-compete", "-t", "1", "--memory", "1G")
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024
        rows.append({"scan of": title, "domains": table.count("\n") - 1, "CPU s": seconds, "peak MiB so far": peak})
    show(f"{n_models:,} models", pl.DataFrame(rows))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
