"""What outside homologues do for a lone genome, and what they cost.

    python benchmarks/homologues.py DATA WORK [--genome pfam34_pombe] [--builds alone homologues]

DATA holds the protein sets. A database that is already in WORK is scored as it is, and its CPU seconds are those of its
stages. `placed` counts every known domain, however small its family is in the genome.
"""

import argparse
from pathlib import Path

import polars as pl
from labelled import read_domains
from measuring import EVERESTDB, run, show

import everestdb
from everestdb.known.diagrams import score_diagrams

OUTSIDE = "swissprot2014_114k"
BUILDS = ("alone", "homologues", "together", "outside")


def built(kind: str, data: Path, work: Path, genome: str) -> everestdb.FamilyDatabase:
    own, outside = (data / f"{name}.fasta.gz" for name in (genome, OUTSIDE))
    inputs: dict[str, list[str | Path]] = {
        "alone": [own],
        "homologues": [own, "--homologues", outside],
        "together": [own, outside],
        "outside": [outside],
    }
    path = work / (f"{OUTSIDE}.duckdb" if kind == "outside" else f"{genome}_{kind}.duckdb")
    if not path.exists():
        run(EVERESTDB, "build", *inputs[kind], "-o", path, "--threads", "1")
    return everestdb.open(path)


def figures(database: everestdb.FamilyDatabase, genome: str, known: pl.DataFrame) -> dict[str, float]:
    cpu = {"cpu": database.sql("SELECT sum(cpu_seconds) FROM steps").item()}
    coverage = database.sql("SELECT coverage FROM architectures WHERE source = ?", [genome])["coverage"]
    if coverage.is_empty():
        return cpu
    drawn = database.sql(
        "SELECT header_name AS protein, seq_start, seq_end, family "
        "FROM resolved_domains JOIN proteins USING (protein, source) WHERE source = ?",
        [genome],
    )
    scores = score_diagrams(drawn, known.rename({"start": "seq_start", "end": "seq_end"}), min_members=1).figures
    return cpu | {
        **{name: scores[name] for name in ("placed", "glued", "broken", "missed", "boxes")},
        "with a domain": 100 * (coverage > 0).sum() / len(coverage),
        "homologues kept": database.sql("SELECT count(*) FROM homologue_records").item(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--genome", default="pfam34_pombe")
    parser.add_argument("--builds", nargs="+", choices=BUILDS, default=BUILDS)
    arguments = parser.parse_args()
    data, work, genome = arguments.data, arguments.work, arguments.genome
    work.mkdir(parents=True, exist_ok=True)
    known = read_domains(data, genome)
    rows = [{"build": kind, **figures(built(kind, data, work, genome), genome, known)} for kind in arguments.builds]
    show(f"{genome} with {OUTSIDE}", pl.DataFrame(rows), 1)


if __name__ == "__main__":
    main()
