"""Reads GenBank, GenPept, EMBL and UniProt flat files, through Biopython."""

import io
import re
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

from Bio import BiopythonWarning, SeqIO, SwissProt
from Bio.SeqFeature import AfterPosition, BeforePosition

from everestdb.inputs.genes import Gene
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
    contig = _one_word(parsed.name if parsed.id.startswith("<unknown") else parsed.id)
    features = [feature for feature in parsed.features if feature.type == "CDS"]
    return [_translation(line, contig, n, feature) for n, feature in enumerate(features, 1)]


def _uniprot_protein(line: int, entry: Any) -> Record:
    """Named as in UniProt's own FASTA files."""
    section = "tr" if entry.data_class in ("Unreviewed", "PRELIMINARY") else "sp"
    full_name = re.search(r"Full=([^;{]+)", entry.description)
    fragment = " (Fragment)" if full_name and re.search(r"Flags:.*Fragment", entry.description) else ""
    description = (
        f"{full_name[1].strip() if full_name else entry.description}{fragment} OS={entry.organism.rstrip('.')}"
    )
    protein = _one_word(f"{section}|{entry.accessions[0]}|{entry.entry_name}")
    return Record(line, protein, plain(description), clean(entry.sequence))


def _translation(line: int, contig: str, number: int, feature: Any) -> Record | Issue:
    qualifiers = feature.qualifiers
    given = [*qualifiers.get("protein_id", []), *qualifiers.get("locus_tag", []), *qualifiers.get("old_locus_tag", [])]
    protein, *other_names = [one_word(name) for name in given if one_word(name)] or [f"{contig}_{number}"]
    if "translation" not in qualifiers:
        return Issue(line, protein, "no_translation", "skipped", "A CDS without /translation, such as a pseudogene.")
    ids = [
        *qualifiers.get("locus_tag", []),
        *(key for key in qualifiers.get("db_xref", []) if key.startswith("GeneID:")),
    ]
    gene = Gene(protein, one_word("".join(ids[:1])) or None, None, None, None, None, None, None, None, other_names)
    residues = clean(qualifiers["translation"][0])
    return Record(line, protein, plain(qualifiers.get("product", [""])[0]), residues, _placed(gene, contig, feature))


def _placed(gene: Gene, contig: str, feature: Any) -> Gene:
    """Unless its location could not be read, or is partly in another entry."""
    parts = feature.location.parts if feature.location else []
    if not parts or any(
        part.ref or not isinstance(part.start, int) or not 0 <= part.start < part.end < 2**40 for part in parts
    ):
        return gene

    def is_open(part: Any, at_start: bool) -> bool:
        is_left = at_start == (part.strand != -1)
        return isinstance(part.start, BeforePosition) if is_left else isinstance(part.end, AfterPosition)

    return gene._replace(
        contig=contig,
        starts=[int(part.start) + 1 for part in parts],
        ends=[int(part.end) for part in parts],
        strands=["-" if part.strand == -1 else "+" for part in parts],
        phase=int(feature.qualifiers.get("codon_start", ["1"])[0]) - 1,
        partial_start=is_open(parts[0], at_start=True),
        partial_end=is_open(parts[-1], at_start=False),
    )


def _one_word(name: str) -> str:
    return one_word(name) or "unnamed"
