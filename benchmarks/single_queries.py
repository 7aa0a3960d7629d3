"""CPU seconds of `everestdb search` and of jackhmmer, for one random protein of a database at a time.

    python benchmarks/single_queries.py DATABASE [--queries 10]

Each is a whole command on one thread, with five rounds at an inclusion of 0.002. jackhmmer reads plain FASTA.
"""

import argparse
import tempfile
from pathlib import Path

import polars as pl
from labelled import write_fasta
from measuring import show
from search import jackhmmer, searched

import everestdb


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("database", type=Path)
    parser.add_argument("--queries", type=int, default=10)
    arguments = parser.parse_args()
    proteins = everestdb.open(arguments.database).sql("SELECT protein, sequence FROM proteins ORDER BY protein")
    rows = []
    with tempfile.TemporaryDirectory() as work:
        library = write_fasta(proteins.iter_rows(), Path(work, "library.fasta"))
        for name, residues in proteins.sample(arguments.queries, seed=1).iter_rows():
            query = write_fasta([(name, residues)], Path(work, "query.fasta"))
            if not rows:
                searched(query, arguments.database)  # This compiles the kernels.
            found = {
                "everestdb": searched(query, arguments.database),
                "jackhmmer": jackhmmer({name: residues}, library),
            }
            row = {"query": name, "length": len(residues)}
            for tool, (hits, seconds) in found.items():
                row |= {f"{tool} cpu": seconds, f"{tool} proteins": hits["protein"].n_unique()}
            rows.append(row)
    table = pl.DataFrame(rows)
    show("Each query", table)
    show("Mean", table.drop("query").mean().with_columns(ratio=pl.col("jackhmmer cpu") / pl.col("everestdb cpu")))


if __name__ == "__main__":
    main()
