"""The usual way from proteins to a library of families: MMseqs2's clusters, hmmbuild on each, then hmmsearch.

MMseqs2 and HMMER must be on the PATH. Each runs on one thread, where it uses least CPU time.
"""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
from measuring import run
from training_sets import write_fasta

from everestdb.known.evaluation import MIN_MEMBERS


def families(proteins: pl.DataFrame, work: Path, one_in: int = 1) -> tuple[pl.DataFrame, dict[str, float]]:
    """Their domains, and each program's CPU seconds. With only one model in several, HMMER's times are scaled up."""
    with TemporaryDirectory(dir=work) as name:
        folder = Path(name)
        fasta = write_fasta(proteins.with_columns(protein=pl.int_range(pl.len())), folder / "proteins.fasta")
        alignments, clustering = _clusters(fasta, folder)
        aligned, models = folder / "clusters.sto", folder / "models.hmm"
        aligned.write_text("".join(map(_stockholm, enumerate(alignments[::one_in]))))
        _, building = run("hmmbuild", "--cpu=0", "--amino", models, aligned)
        hits, searching = hmmsearch(models, fasta, "-E", "1e-3", "--domE", "1e-3", envelopes=True)
    seconds = {"mmseqs": clustering, "hmmbuild": one_in * building, "hmmsearch": one_in * searching}
    return hits.with_columns(protein=proteins["protein"].gather(hits["protein"].cast(int))), seconds


def hmmsearch(models: Path, fasta: Path, *thresholds: str, envelopes: bool = False) -> tuple[pl.DataFrame, float]:
    """Its domains, with the ends of their alignments or envelopes, and its CPU seconds."""
    table, start = models.with_suffix(".domtblout"), 19 if envelopes else 17
    _, seconds = run(
        "hmmsearch", "--cpu=0", *thresholds, "--noali", "-o", os.devnull, "--domtblout", table, models, fasta
    )
    lines = [line.split() for line in table.read_text().splitlines() if not line.startswith("#")]
    schema = {"protein": pl.String, "family": pl.String, "seq_start": pl.Int32, "seq_end": pl.Int32}
    return pl.DataFrame([(f[0], f[3], int(f[start]), int(f[start + 1])) for f in lines], schema, orient="row"), seconds


def _clusters(fasta: Path, folder: Path) -> tuple[list[str], float]:
    """The large enough ones, each as aligned FASTA."""
    sequences, clusters, aligned = (folder / name for name in ("sequences", "clusters", "aligned"))
    steps = (
        ("createdb", fasta, sequences),
        ("cluster", sequences, clusters, folder / "scratch", "-s", "7.5", "-c", "0.5", "--threads", "1"),
        ("result2msa", sequences, sequences, clusters, aligned, "--msa-format-mode", "2", "--threads", "1"),
    )
    seconds = sum(run("mmseqs", *step)[1] for step in steps)
    return [text for text in aligned.read_text().split("\0") if text.count(">") >= MIN_MEMBERS], seconds


def _stockholm(numbered: tuple[int, str]) -> str:
    number, fasta = numbered
    rows = "".join(f"{k} {row}\n" for k, row in enumerate(fasta.splitlines()[1::2]))
    return f"# STOCKHOLM 1.0\n#=GF ID cluster_{number}\n{rows}//\n"
