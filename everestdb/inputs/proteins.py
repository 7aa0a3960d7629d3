"""The one way in for protein sequences."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import polars as pl

from everestdb.inputs import sources
from everestdb.inputs.genomes import Genomes
from everestdb.inputs.names import plain, stored_path

_ISSUES = pl.Schema(
    {"source": pl.String(), "line": pl.Int64(), **dict.fromkeys(["protein", "issue", "action", "detail"], pl.String())}
)
_FILES = pl.Schema({"source": pl.String(), "path": pl.String(), "sha256": pl.String(), "n_records": pl.Int64()})


class ProteinInput(NamedTuple):
    proteins: pl.DataFrame  # source, protein, description, residues; in the order given.
    issues: pl.DataFrame  # source, line, protein, issue, action, detail
    files: pl.DataFrame  # source, path, sha256, n_records; the last is 0 for a file that only gave DNA or genes.
    genes: pl.DataFrame  # source and the columns of genes.GENES, for the proteins of which anything is known.


def read_proteins(paths: str | Path | Iterable[str | Path]) -> ProteinInput:
    """Read files, folders, zips and `-` (standard input). Raises InputError for anything that cannot be used."""
    listing = sources.expand([paths] if isinstance(paths, str | Path) else paths)
    genomes = Genomes(listing)
    names = sources.source_names([contents.files[0].path for contents in genomes.read], listing.named)
    proteins, genes, issues, files = [], [], [], []
    for contents, source in zip(genomes.read, names, strict=True):
        proteins.append(contents.proteins.select(pl.lit(source).alias("source"), pl.all()))
        genes.append(contents.genes.select(pl.lit(source).alias("source"), pl.all()))
        issues += [(source, *issue) for issue in contents.issues]
        for number, file in enumerate(contents.files):
            files.append((source, stored_path(file.path), file.sha256, 0 if number else len(contents.proteins)))
    issues += [(plain(str(path)), *issue) for path, issue in sorted(genomes.passed_over)]
    return ProteinInput(
        pl.concat(proteins),
        pl.DataFrame(issues, schema=_ISSUES, orient="row"),
        pl.DataFrame(files, schema=_FILES, orient="row"),
        pl.concat(genes),
    )
