"""The residues of each domain, family by family."""

from typing import IO

from everestdb.database.queries import Row
from everestdb.exports import Selection
from everestdb.exports.text import domain_name, title

LINE_LENGTH = 60


def export(selection: Selection, handle: IO[str]) -> None:
    for domain in selection.domains(with_residues=True).sort("family", maintain_order=True).iter_rows(named=True):
        write_domain(domain, handle)


def write_domain(domain: Row, handle: IO[str]) -> None:
    residues = domain["residues"]
    lines = "\n".join(residues[start : start + LINE_LENGTH] for start in range(0, len(residues), LINE_LENGTH))
    handle.write(f">{domain_name(domain)} {domain['family']} {title(domain)}\n{lines}\n")
