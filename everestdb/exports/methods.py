"""A methods paragraph with versions, parameters, checksums and citations."""

import textwrap
from pathlib import PurePath
from typing import IO

from everestdb.database.facts import parameters, percentage
from everestdb.database.queries import Database, Row
from everestdb.exports import Selection

CITATIONS = (
    "Portugaly, Harel, Linial and Linial (2006). EVEREST: automatic identification and classification of protein "
    "domains in all protein sequences. BMC Bioinformatics 7:277. doi:10.1186/1471-2105-7-277",
    "Gonzalez and Pearson (2010). Homologous over-extension: a challenge for iterative similarity searches. "
    "Nucleic Acids Research.",
    "Bondugula, Lee and Wallqvist (2009). FIEFDom: a transparent domain boundary recognition system using a fuzzy "
    "mean operator. Nucleic Acids Research.",
)


def export(selection: Selection, handle: IO[str]) -> None:
    blocks = [paragraph(selection.database), *(f"[{number}] {text}" for number, text in enumerate(CITATIONS, 1))]
    wrapped = (textwrap.fill(block, 100, break_long_words=False, break_on_hyphens=False) for block in blocks)
    handle.write("\n\n".join(wrapped) + "\n")


def paragraph(database: Database) -> str:
    totals, files = database.totals(), database.rows("input_files")
    build, *additions = database.rows("releases")

    def inputs(kind: str, release: int | None) -> str:
        chosen = (file for file in files if file["kind"] == kind and file["release"] == release)
        return ", ".join(f"{PurePath(file['path']).name} (SHA-256 {file['sha256']})" for file in chosen)

    training = inputs("reference", build["release"])
    sentences = [
        f"Protein domain families were inferred with {_run(build)}, which follows the EVEREST procedure [1]. "
        "It keeps the boundaries that a sequence had on first entering a profile, to limit homologous over-extension "
        "[2]; its boundary prediction for single proteins follows FIEFDom [3].",
        f"The input was {inputs('sequences', build['release'])}.",
        "Candidate families were chosen by "
        + (f"a selector trained on {training}." if build["trained"] else "the selector that ships with everestdb."),
        *(f"Proteins from {inputs('sequences', run['release'])} were added with {_run(run)}." for run in additions),
        f"The {totals['n_proteins']:,} proteins ({totals['n_residues']:,} residues) gave {totals['n_families']:,} "
        f"families with {totals['n_domains']:,} domains, which cover "
        f"{percentage(totals['n_covered_residues'], totals['n_residues'])} of the residues.",
    ]
    if totals["n_reference_domains"]:
        sentences.append(
            f"They were compared with {totals['n_reference_domains']:,} known domains from "
            f"{inputs('annotation', None) or training}. A family was called novel when under a tenth of its domains "
            f"overlapped a known domain by half of the shorter; {totals['n_novel_families']:,} were."
        )
    return " ".join(sentences)


def _run(release: Row) -> str:
    return f"everestdb {release['everestdb_version']} ({parameters(release)})"
