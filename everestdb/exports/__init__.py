"""Write a database's results in the formats that other tools read."""

import importlib
import os
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType
from typing import IO

from everestdb.database.queries import VERDICTS, Database, FamilyFilter
from everestdb.errors import InputError
from everestdb.exports.files import output_file
from everestdb.exports.selection import Selection

__all__ = ["FORMATS", "Selection", "export"]

# Each format is a module of this package. These are the options that it obeys, beside those that hide families.
_CHOICES = ("family", "novel", "protein", "source")
FORMATS = {
    "hmm": ("family", "novel"),
    "stockholm": _CHOICES,
    "afa": _CHOICES,
    "a3m": _CHOICES,
    "fasta": (*_CHOICES, "resolved"),
    "gff3": (*_CHOICES, "resolved", "on_genome"),
    "bed": (*_CHOICES, "resolved", "on_genome"),
    "tsv": (*_CHOICES, "resolved"),
    "parquet": (*_CHOICES, "resolved"),
    "matrix": ("family", "novel", "protein", "resolved", "presence", "near_misses"),
    "itol": (*_CHOICES, "resolved", "by_domain"),
    "svg": (*_CHOICES, "resolved"),
    "neighbours": ("family", "novel"),
    "site": ("family", "novel"),
    "report": (),
    "methods": (),
}
_ONE_FAMILY_A_FILE = ("afa", "a3m")
_NEED_A_MODEL = ("hmm", "stockholm", "site", *_ONE_FAMILY_A_FILE)


def export(
    database: Database,
    format: str,
    path: str | Path | None,
    families: Iterable[str] | None = None,
    proteins: Iterable[str] | None = None,
    *,
    novel: bool = False,
    verdict: str | None = None,
    min_confidence: float | None = None,
    with_rejected: bool = False,
    resolved: bool = False,
    presence: bool = False,
    by_domain: bool = False,
    near_misses: bool = False,
    on_genome: bool = False,
    source: str | None = None,
) -> str | None:
    """Write one of FORMATS to `path`, whole or not at all; None is standard output. None chooses everything.

    Returns anything that the user should be told of the file.
    """
    if format not in FORMATS:
        raise InputError(f"{format!r} is not an export format.", hint=f"Use one of: {', '.join(FORMATS)}.")
    families, proteins = _listed(families), _listed(proteins)
    switches = {"resolved": resolved, "presence": presence, "by_domain": by_domain, "near_misses": near_misses}
    options = {"family": families, "protein": proteins, "source": source, "novel": novel, "on_genome": on_genome}
    for option, value in (options | switches).items():
        if value not in (None, False) and option not in FORMATS[format]:
            raise InputError(f"--{option.replace('_', '-')} does not apply to the {format} format.")
    if verdict not in (None, *VERDICTS):
        raise InputError(f"{verdict!r} is not a verdict.", hint=f"Use one of: {', '.join(VERDICTS)}.")
    if min_confidence is not None and not 0 <= min_confidence <= 1:
        raise InputError(f"A confidence is between 0 and 1, and {min_confidence} is not.")
    with database.held():
        named = None if families is None else _family_ids(database, families, format)
        asked = {"verdict": verdict, "confidence": min_confidence, "with_rejected": with_rejected, "named": named}
        hidden = [row["family"] for row in database.rows("export_hidden", **asked)]
        orphans = database.rows("orphaned_notes") if families is None and not novel and not min_confidence else []
        selection = Selection(
            database,
            _chosen(database, named, novel, hidden) if named is not None or novel or hidden else None,
            _chosen_proteins(database, proteins, source),
            hidden,
            [note for note in orphans if verdict in (None, note["verdict"])],
            verdict,
            min_confidence,
            named is not None or novel or verdict is not None or bool(min_confidence),
            **switches,
        )
        module = importlib.import_module(f"{__name__}.{format}")
        if format == "site":
            module.export(selection, path)
        elif format in _ONE_FAMILY_A_FILE:
            _write_families(selection, module, format, path)
        else:
            with output_file(path, database, binary=format == "parquet") as handle:
                return _on_genome(selection, format, handle) if on_genome else module.export(selection, handle)
    return None


def _on_genome(selection: Selection, format: str, handle: IO[str]) -> str | None:
    from everestdb.exports import on_genome

    placed = on_genome.with_places(selection.database.frame("gene_places", proteins=selection.proteins))
    return on_genome.write(format, selection.domains(), placed, handle, selection.looks)


def _write_families(selection: Selection, module: ModuleType, format: str, path: str | Path | None) -> None:
    """One family to a file, or each to its own file if `path` is a folder."""
    from everestdb.exports.folders import make_folder

    if path is not None and (str(path).endswith(("/", os.sep)) or os.path.isdir(path)):  # noqa: PTH112  # Never raises.
        make_folder(Path(path))
        for members in selection.alignments():
            file = Path(path) / f"{selection.file_name(members[0]['family'])}.{format}"
            with output_file(file, selection.database) as handle:
                module.write_family(selection, members, handle)
        return
    alignments = selection.alignments()
    members = next(alignments, [])
    if next(alignments, []):
        raise InputError(
            f"An {format} file holds one family, and several are chosen.",
            hint="Choose one with --family ID, or give -o FOLDER/ to get a file for each.",
        )
    with output_file(path, selection.database) as handle:
        if members:
            module.write_family(selection, members, handle)


def _listed(names: Iterable[str] | None) -> list[str] | None:
    if names is None:
        return None
    return [names] if isinstance(names, str) else list(names)


def _chosen_proteins(database: Database, names: list[str] | None, source: str | None) -> list[str] | None:
    names = None if names is None else _protein_names(database, names)
    if source is None:
        return names
    database.check_filter(FamilyFilter(source=source))
    its_own = {row["protein"] for row in database.rows("source_proteins", source=source)}
    return sorted(its_own if names is None else its_own.intersection(names))


def _protein_names(database: Database, names: list[str]) -> list[str]:
    exact = {row["protein"] for row in database.rows("proteins_named", names=names)}
    return [name if name in exact else database.protein(name)["protein"] for name in names]


def _family_ids(database: Database, keys: list[str], format: str) -> list[str]:
    # One query settles plain ids, of which a script may pass thousands.
    ids = {row["family"] for row in database.families()}
    chosen = ids.intersection(keys)
    for family in map(database.family, sorted(set(keys) - ids)):
        if family["orphaned"]:
            raise InputError(
                f"{family['family']} is a note whose family is gone, so there is nothing to export.",
                hint="The view orphaned_domains has the members that it was written about.",
            )
        if family["alternative"] and format in _NEED_A_MODEL:
            raise InputError(
                f"{family['family']} is an alternative family, which has no model or alignment.",
                hint="Export its members as fasta.",
            )
        chosen.add(family["family"])
    return sorted(chosen)


def _chosen(database: Database, named: list[str] | None, novel: bool, hidden: list[str]) -> list[str]:
    chosen = {row["family"] for row in database.families()} if named is None else set(named)
    if novel:
        database.require_reference()
        chosen &= {row["family"] for row in database.families(FamilyFilter(novel=True))}
    return sorted(chosen.difference(hidden))
