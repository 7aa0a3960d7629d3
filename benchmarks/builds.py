"""The databases that the benchmarks report on. One that other code or input made is brought up to date first."""

import json
from dataclasses import dataclass
from pathlib import Path

import polars as pl
from measuring import EVERESTDB, run
from training_sets import labelled_domains

import everestdb
from everestdb.code_stamps import PACKAGE, checksum
from everestdb.database.schema import SQL
from everestdb.inputs.proteins import read_proteins
from everestdb.known.evaluation import Evaluation, evaluate
from everestdb.pipeline import libraries

FIGURES = {
    "placed": "Placed",
    "boxes": "Boxes",
    "proteins": "Proteins",
    "paper_coverage": "Paper coverage",
    "paper_hetero_coverage": "Paper hetero",
    "paper_accuracy": "Paper accuracy",
    "strict_coverage": "Strict coverage",
    "strict_accuracy": "Strict accuracy",
}


@dataclass(frozen=True)
class Bench:
    data: Path
    work: Path

    def fasta(self, name: str) -> Path:
        return self.data / f"{name}.fasta.gz"

    def proteins(self, name: str) -> pl.DataFrame:
        return read_proteins(self.fasta(name)).proteins

    def known(self, name: str) -> pl.DataFrame:
        return labelled_domains(self.data, name)

    def built(self, name: str) -> everestdb.FamilyDatabase:
        """A default build of a set."""
        return self.build(name, [self.fasta(name)])

    def build(self, name: str, inputs: list[Path], *options: str | Path) -> everestdb.FamilyDatabase:
        """WORK/NAME.duckdb. Of an earlier one, the stages whose fingerprints still match are kept."""
        path, stamp = self.work / f"{name}.duckdb", self.work / f"{name}.json"
        now = {"libraries": libraries.versions(), "made of": checksum(_product() + inputs), "options": str(options)}
        then = json.loads(stamp.read_text()) if path.exists() and stamp.exists() else {}
        if then != now:
            reuses = then.get("libraries") == now["libraries"] and "--from" not in options
            stamp.unlink(missing_ok=True)
            run(EVERESTDB, "build", *inputs, "-o", path, "--force", *options, *["--from", path] * reuses)
            stamp.write_text(json.dumps(now))
        return everestdb.open(path)


def judged(database: everestdb.FamilyDatabase, known: pl.DataFrame) -> Evaluation:
    """As `everestdb evaluate`."""
    return evaluate(database.sql("FROM domains"), known, database.sql("FROM resolved_domains"))


def figures(evaluation: Evaluation) -> dict[str, float]:
    return {title: evaluation.figures[name] for name, title in FIGURES.items()}


def stage_seconds(database: everestdb.FamilyDatabase) -> float:
    """CPU time without start-up. A reused stage counts with the time of its first run."""
    return database.sql("SELECT sum(cpu_seconds) FROM steps").item()


def _product() -> list[Path]:
    files = {file.resolve() for folder in (PACKAGE, SQL) for file in folder.rglob("*") if file.is_file()}
    return sorted(file for file in files if "__pycache__" not in file.parts)
