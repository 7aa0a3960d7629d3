"""A database's figures in words, shared by `info`, `annotate`, the family pages and the report."""

import json

from everestdb.database.queries import Database, Row

MAX_FILES_LISTED = 10


def percentage(part: int, whole: int) -> str:
    return f"{part / max(1, whole):.1%}"


def contents(totals: Row) -> dict[str, str]:
    n_proteins, n_residues, n_sources = totals["n_proteins"], totals["n_residues"], totals["n_sources"]
    sources = "1 source" if n_sources == 1 else f"{n_sources:,} sources"
    return {
        "Proteins": f"{n_proteins:,} from {sources}, with {totals['n_sequences']:,} distinct sequences",
        "Residues": f"{n_residues:,}",
        "Families": f"{totals['n_families']:,}",
        "Domains": f"{totals['n_domains']:,}",
        "Proteins with a domain": _share(totals["n_covered_proteins"], n_proteins),
        "Residue coverage": _share(totals["n_covered_residues"], n_residues),
    }


def beyond_reference(totals: Row) -> dict[str, str]:
    """What the families annotate that the reference does not. Empty without a reference."""
    if not totals["n_reference_domains"]:
        return {}
    n_proteins, n_residues = totals["n_proteins"], totals["n_residues"]
    return {
        "Reference": f"{totals['n_reference_domains']:,} domains of {totals['n_reference_families']:,} families, on "
        f"{percentage(totals['n_reference_proteins'], n_proteins)} of proteins and "
        f"{percentage(totals['n_reference_residues'], n_residues)} of residues",
        "Proteins beyond it": f"{_share(totals['n_beyond_proteins'], n_proteins)} have a domain and no known one",
        "Proteins extended": f"{_share(totals['n_extended_proteins'], n_proteins)} have a domain beside known ones",
        "Residues beyond it": _share(totals["n_beyond_residues"], n_residues),
        "Novel families": f"{totals['n_novel_families']:,}",
    }


def provenance(database: Database) -> dict[str, str]:
    lines = {}
    for release in database.rows("releases"):
        lines[f"Release {release['release']}"] = (
            f"{release['command']}, everestdb {release['everestdb_version']}, "
            f"{release['finished_at']:%Y-%m-%d %H:%M} UTC, {parameters(release)}"
        )
    files = database.rows("input_files")
    for number, file in enumerate(files[:MAX_FILES_LISTED], 1):
        lines[f"Input {number}"] = f"{file['path']} ({file['kind']}, SHA-256 {file['sha256'][:12]}…)"
    if files[MAX_FILES_LISTED:]:
        lines["More inputs"] = f"{len(files) - MAX_FILES_LISTED:,}, in the input_files table"
    if issues := database.rows("input_issues"):
        lines["Input issues"] = ", ".join(f"{row['n_records']:,} {row['issue']} ({row['action']})" for row in issues)
    return lines


def parameters(release: Row) -> str:
    return ", ".join(f"{name}={value}" for name, value in json.loads(release["parameters"]).items())


def seconds(stage: Row) -> str:
    return f"{stage['wall_seconds']:.1f} s ({stage['cpu_seconds']:.1f} s of CPU)"


def best_match(family: Row) -> str:
    """The reference family that a family matches best, with their score."""
    if family["novel"]:
        return "novel"
    if family["reference_family"] is None:
        return ""
    names = " ".join(filter(None, (family["reference_family"], family["reference_name"])))
    return f"{names} ({family['reference_score']:.2f})"


def _share(part: int, whole: int) -> str:
    return f"{part:,} ({percentage(part, whole)})"
