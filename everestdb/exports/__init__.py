"""Write a database's results in the formats that other tools read."""

import importlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from everestdb.database.queries import Database, FamilyFilter, Row
from everestdb.errors import InputError
from everestdb.exports.files import output_file

if TYPE_CHECKING:
    import polars as pl

# Each format is a module of this package with `export(selection, handle)`. These are the options that it obeys.
_CHOICES = ("family", "novel", "protein")
FORMATS = {
    "hmm": ("family", "novel"),
    "stockholm": _CHOICES,
    "fasta": (*_CHOICES, "resolved"),
    "gff3": (*_CHOICES, "resolved"),
    "bed": (*_CHOICES, "resolved"),
    "tsv": (*_CHOICES, "resolved"),
    "parquet": (*_CHOICES, "resolved"),
    "matrix": (*_CHOICES, "resolved", "presence"),
    "itol": (*_CHOICES, "resolved", "by_domain"),
    "svg": (*_CHOICES, "resolved"),
    "report": (),
    "methods": (),
}
_NEED_A_MODEL = ("hmm", "stockholm")


@dataclass(frozen=True)
class Selection:
    """What to write. `families` and `proteins` hold exact ids and names, or None for all."""

    database: Database
    families: list[str] | None
    proteins: list[str] | None
    resolved: bool
    presence: bool
    by_domain: bool

    def domains(self, with_residues: bool = False) -> "pl.DataFrame":
        """The chosen domains in order of protein, with their family's label and notes and their protein's length."""
        domains = self.database.frame(
            "export_domains",
            families=self.families,
            proteins=self.proteins,
            resolved=self.resolved,
            with_residues=with_residues,
        )
        return domains if with_residues else domains.drop("residues", "cigar")

    def architectures(self) -> list[Row]:
        """The chosen proteins, each with all its resolved domains."""
        return self.database.rows("export_proteins", families=self.families, proteins=self.proteins)


def export(
    database: Database,
    format: str,
    path: str | Path | None,
    families: Iterable[str] | None = None,
    proteins: Iterable[str] | None = None,
    *,
    novel: bool = False,
    resolved: bool = False,
    presence: bool = False,
    by_domain: bool = False,
) -> None:
    """Write one of FORMATS to `path`, whole or not at all; None is standard output. None chooses everything."""
    if format not in FORMATS:
        raise InputError(f"{format!r} is not an export format.", hint=f"Use one of: {', '.join(FORMATS)}.")
    families, proteins = _listed(families), _listed(proteins)
    given = dict(
        family=families, protein=proteins, novel=novel, resolved=resolved, presence=presence, by_domain=by_domain
    )
    for option, value in given.items():
        if value not in (None, False) and option not in FORMATS[format]:
            raise InputError(f"--{option.replace('_', '-')} does not apply to the {format} format.")
    with database.connection():
        selection = Selection(
            database,
            _family_ids(database, families, novel, format) if families is not None or novel else None,
            None if proteins is None else _protein_names(database, proteins),
            resolved,
            presence,
            by_domain,
        )
        with output_file(path, database, binary=format == "parquet") as handle:
            importlib.import_module(f"{__name__}.{format}").export(selection, handle)


def _listed(names: Iterable[str] | None) -> list[str] | None:
    if names is None:
        return None
    return [names] if isinstance(names, str) else list(names)


def _protein_names(database: Database, names: list[str]) -> list[str]:
    exact = {row["protein"] for row in database.rows("proteins_named", names=names)}
    return [name if name in exact else database.protein(name)["protein"] for name in names]


def _family_ids(database: Database, keys: list[str] | None, novel: bool, format: str) -> list[str]:
    # One query settles plain ids, of which a script may pass thousands.
    ids = {row["family"] for row in database.families()}
    chosen = ids.intersection(keys or ())
    for family in map(database.family, sorted(set(keys or ()) - ids)):
        if family["alternative"] and format in _NEED_A_MODEL:
            raise InputError(
                f"{family['family']} is an alternative family, which has no model or alignment.",
                hint="Export its members as fasta.",
            )
        chosen.add(family["family"])
    if novel:
        database.require_reference()
        novel_ids = {row["family"] for row in database.families(FamilyFilter(novel=True))}
        chosen = novel_ids if keys is None else chosen & novel_ids
    return sorted(chosen)
