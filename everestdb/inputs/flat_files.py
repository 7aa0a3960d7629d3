"""Reads GenBank, GenPept, EMBL and UniProt flat files, through Biopython."""

import io
import re
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

from Bio import BiopythonWarning, SeqIO, SwissProt

from everestdb.inputs.lines import Line, Lines
from everestdb.inputs.names import one_word, plain
from everestdb.inputs.records import Issue, Record, clean, dna_error


def read_flat_file(lines: Lines, body: Iterable[Line]) -> Iterator[Record | Issue]:
    """The proteins of `body`, which starts at an entry. Each carries the line on which its entry starts."""
    has_proteins = False
    for line, entry in _entries(lines, body):
        try:
            with warnings.catch_warnings(action="ignore", category=BiopythonWarning):
                found = _parse(line, entry)
        except Exception as error:  # Biopython reports a malformed entry with whichever exception comes up.
            reason = " ".join(plain(str(error)).split())[:200] or type(error).__name__
            raise lines.error(line, f"the entry is malformed ({reason}).") from error
        has_proteins |= any(isinstance(item, Record) for item in found)
        yield from found
    if not has_proteins:
        raise dna_error(lines)


def _entries(lines: Lines, body: Iterable[Line]) -> Iterator[tuple[int, list[str]]]:
    start = 0
    entry: list[str] = []
    for number, text in body:
        if not text.strip():
            continue
        if not entry:
            start, text = number, text.lstrip("\ufeff")
        entry.append(text)
        if text.startswith("//"):
            yield start, entry
            entry = []
    if entry:
        raise lines.error(start, "the file is cut off: this entry has no closing '//'.", "Download or copy it again.")


def _parse(line: int, entry: list[str]) -> list[Record | Issue]:
    first = entry[0].rstrip()
    if first.startswith("ID") and first.endswith("AA.") and "; PRT;" not in first:
        return [_uniprot_protein(line, SwissProt.read(io.StringIO("".join(entry))))]
    is_protein = bool(re.search(r"\d (aa\b|AA\.)", first))
    if first.startswith("LOCUS") and not is_protein:
        # Prokka runs a long contig name into the length, which Biopython refuses. Only the features matter here.
        entry = [f"LOCUS       {first.split()[1]}\n", *entry[1:]]
    parsed = SeqIO.read(io.StringIO("".join(entry)), "genbank" if first.startswith("LOCUS") else "embl")
    if is_protein:
        return [Record(line, _one_word(parsed.id), plain(parsed.description), clean(str(parsed.seq)))]
    features = [feature for feature in parsed.features if feature.type == "CDS"]
    return [_translation(line, f"{parsed.id}_{n}", feature.qualifiers) for n, feature in enumerate(features, 1)]


def _uniprot_protein(line: int, entry: Any) -> Record:
    """Named as in UniProt's own FASTA files."""
    section = "tr" if entry.data_class in ("Unreviewed", "PRELIMINARY") else "sp"
    full_name = re.search(r"Full=([^;{]+)", entry.description)
    description = f"{full_name[1].strip() if full_name else entry.description} OS={entry.organism.rstrip('.')}"
    protein = _one_word(f"{section}|{entry.accessions[0]}|{entry.entry_name}")
    return Record(line, protein, plain(description), clean(entry.sequence))


def _translation(line: int, fallback_name: str, qualifiers: dict[str, list[str]]) -> Record | Issue:
    names = [*qualifiers.get("protein_id", []), *qualifiers.get("locus_tag", []), fallback_name]
    protein = _one_word(next(name for name in names if name.strip()))
    if "translation" not in qualifiers:
        return Issue(line, protein, "no_translation", "skipped", "A CDS without /translation, such as a pseudogene.")
    return Record(line, protein, plain(qualifiers.get("product", [""])[0]), clean(qualifiers["translation"][0]))


def _one_word(name: str) -> str:
    return one_word(name) or "unnamed"
