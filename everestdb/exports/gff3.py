"""Domains as GFF3 features on their proteins."""

import re
from typing import IO
from urllib.parse import quote

import polars as pl

from everestdb.database.queries import Row
from everestdb.exports import Selection

_RESERVED_IN_ATTRIBUTES = re.compile(r"[\x00-\x1f\x7f%;=&,]")
_ATTRIBUTES = {"Name": "family", "Alias": "name", "Note": "label"} | {
    column: column for column in ("source", "bit_score", "support", "verdict")
}


def export(selection: Selection, handle: IO[str]) -> None:
    write_gff3(selection.domains(), handle)


def write_gff3(domains: pl.DataFrame, handle: IO[str]) -> None:
    """Write `protein`, `seq_start`, `seq_end` and `family`, with the other columns of an export where present.

    A protein's domains must be adjacent rows.
    """
    handle.write("##gff-version 3\n")
    protein = None
    for number, domain in enumerate(domains.iter_rows(named=True), 1):
        if domain["protein"] != protein:
            protein = domain["protein"]
            seqid = quote(protein, safe=":^*$@!+?|").replace("~", "%7E")
            if "protein_length" in domain:
                handle.write(f"##sequence-region {seqid} 1 {domain['protein_length']}\n")
        score = "." if domain.get("evalue") is None else f"{domain['evalue']:.2g}"
        handle.write(
            f"{seqid}\teverestdb\tpolypeptide_domain\t{domain['seq_start']}\t{domain['seq_end']}\t{score}\t.\t.\t"
            f"ID=domain{number};{_attributes(domain)}\n"
        )


def _attributes(domain: Row) -> str:
    values = ((tag, domain.get(column)) for tag, column in _ATTRIBUTES.items())
    return ";".join(f"{tag}={_escaped(value)}" for tag, value in values if value is not None)


def _escaped(value: str | float) -> str:
    if isinstance(value, float):
        return str(round(value, 2))
    return _RESERVED_IN_ATTRIBUTES.sub(lambda found: f"%{ord(found[0]):02X}", value)
