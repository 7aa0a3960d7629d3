"""Domains as GFF3 features on their proteins."""

import re
from typing import IO
from urllib.parse import quote

import polars as pl

from everestdb.database.facts import given_name
from everestdb.database.queries import Row
from everestdb.exports import Selection

_RESERVED_IN_ATTRIBUTES = re.compile(r"[\x00-\x1f\x7f%;=&,]")
_COLUMNS = ("family", "source", "bit_score", "support", "confidence", "origin", "verdict")


def export(selection: Selection, handle: IO[str]) -> None:
    write_gff3(selection.domains(), handle)


def write_gff3(domains: pl.DataFrame, handle: IO[str]) -> None:
    """Write `protein`, `seq_start`, `seq_end` and `family`, with the other columns of an export where present.

    A protein's domains must be adjacent rows.
    """
    handle.write("##gff-version 3\n")
    protein = ""
    for number, domain in enumerate(domains.iter_rows(named=True), 1):
        if domain["protein"] != protein:
            protein = domain["protein"]
            if "protein_length" in domain:
                handle.write(f"##sequence-region {seqid(protein)} 1 {domain['protein_length']}\n")
        handle.write(
            f"{seqid(protein)}\teverestdb\tpolypeptide_domain\t{domain['seq_start']}\t{domain['seq_end']}\t"
            f"{score(domain)}\t.\t.\tID=domain{number};{attributes(domain)}\n"
        )


def seqid(name: str) -> str:
    return quote(name, safe=":^*$@!+?|").replace("~", "%7E")


def score(domain: Row) -> str:
    return "." if domain.get("evalue") is None else f"{domain['evalue']:.2g}"


def attributes(domain: Row) -> str:
    """Genome browsers show Name. Programs read `family`, which is always the id."""
    values = {"Name": given_name(domain) or domain["family"], "Note": domain.get("label")}
    values |= {column: domain.get(column) for column in _COLUMNS}
    values |= {end: "true" for end in ("partial_start", "partial_end") if domain.get(end)}
    return ";".join(f"{tag}={_escaped(value)}" for tag, value in values.items() if value is not None)


def _escaped(value: str | float) -> str:
    if isinstance(value, float):
        return str(round(value, 2))
    return _RESERVED_IN_ATTRIBUTES.sub(lambda found: f"%{ord(found[0]):02X}", value)
