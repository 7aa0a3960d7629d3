"""A database's figures in words, shared by `info`, `annotate`, the family pages and the report."""

import json
from collections.abc import Iterable
from pathlib import PurePath

from everestdb.database.queries import Database, Row

MAX_LISTED = 10


def percentage(part: int, whole: int) -> str:
    return f"{part / max(1, whole):.1%}"


def contents(totals: Row) -> dict[str, str]:
    n_proteins, n_residues, n_sources = totals["n_proteins"], totals["n_residues"], totals["n_sources"]
    sources = "1 source" if n_sources == 1 else f"{n_sources:,} sources"
    return {
        "Proteins": f"{n_proteins:,} from {sources}, with {totals['n_sequences']:,} distinct sequences",
        **_genes(totals),
        "Residues": f"{n_residues:,}",
        "Families": f"{totals['n_families']:,}",
        "Domains": f"{totals['n_domains']:,}",
        "Proteins with a domain": _share(totals["n_covered_proteins"], n_proteins),
        "Residue coverage": _share(totals["n_covered_residues"], n_residues),
    }


def _genes(counts: Row) -> dict[str, str]:
    """Only where isoforms or further loci make them differ from the proteins."""
    return {} if counts.get("n_genes") in (None, counts["n_proteins"]) else {"Genes": f"{counts['n_genes']:,}"}


def beyond_reference(totals: Row) -> dict[str, str]:
    """What the families annotate that the reference does not. Empty without a reference."""
    if not totals["n_reference_domains"]:
        return {}
    n_proteins, n_residues, n_beyond = totals["n_proteins"], totals["n_residues"], totals["n_beyond_residues"]
    n_examined, n_unexamined = totals["n_examined_proteins"], totals["n_unexamined_families"]
    return {
        "Reference": f"{totals['n_reference_domains']:,} domains of {totals['n_reference_families']:,} families, on "
        f"{percentage(totals['n_reference_proteins'], n_proteins)} of proteins and "
        f"{percentage(totals['n_reference_residues'], n_residues)} of residues",
        "Proteins beyond it": f"{_share(totals['n_beyond_proteins'], n_examined)} have a domain and no known one",
        "Proteins extended": f"{_share(totals['n_extended_proteins'], n_examined)} have a domain beside known ones",
        # A share of all residues would mislead if some were not examined.
        "Residues beyond it": _share(n_beyond, n_residues) if n_examined == n_proteins else f"{n_beyond:,}",
        "Novel families": f"{totals['n_novel_families']:,}",
        "Not examined": f"{n_proteins - n_examined:,} proteins and {n_unexamined:,} families"
        if n_unexamined or n_examined < n_proteins
        else "",
    }


def orphaned_notes(database: Database) -> dict[str, str]:
    """The names by which to ask for the notes whose family is gone."""
    names = [row["name"] or row["family"] for row in database.rows("orphaned_notes")]
    more = [f"and {len(names) - MAX_LISTED:,} more in the view orphaned_notes"] if names[MAX_LISTED:] else []
    return {"Orphaned notes": ", ".join(names[:MAX_LISTED] + more)}


def provenance(database: Database, with_folders: bool) -> dict[str, str]:
    """Leave the folders out of what may be published."""
    lines = {}
    for release in database.rows("releases"):
        lines[f"Release {release['release']}"] = (
            f"{release['command']}, everestdb {release['everestdb_version']}, "
            f"{release['finished_at']:%Y-%m-%d %H:%M} UTC, {parameters(release)}"
        )
    files = database.rows("input_files")
    for number, file in enumerate(files[:MAX_LISTED], 1):
        path = file["path"] if with_folders else PurePath(file["path"]).name
        lines[f"Input {number}"] = f"{path} ({file['kind']}, SHA-256 {file['sha256'][:12]}…)"
    if files[MAX_LISTED:]:
        lines["More inputs"] = f"{len(files) - MAX_LISTED:,}, in the input_files table"
    if issues := database.rows("input_issues"):
        lines["Input issues"] = ", ".join(f"{row['n_records']:,} {row['issue']} ({row['action']})" for row in issues)
    return lines


def parameters(release: Row) -> str:
    return ", ".join(f"{name}={value}" for name, value in json.loads(release["parameters"]).items())


def seconds(stage: Row) -> str:
    return f"{stage['wall_seconds']:.1f} s ({stage['cpu_seconds']:.1f} s of CPU)"


def level(family: Row) -> str:
    if family.get("orphaned"):
        return "orphaned: an add or a rebuild dissolved its family"
    return "alternative: another way to cut or group a linked family" if family.get("alternative") else ""


def about_family(family: Row) -> dict[str, str]:
    return {
        "Level": level(family),
        "Domains": f"{family['n_domains']:,}",
        "Proteins": f"{family['n_proteins']:,} ({family['n_sequences']:,} distinct)",
        **_genes(family),
        "Sources": f"{family['n_sources']:,}",
        "Homologues": f"{outside:,} more domains, outside" if (outside := family.get("n_homologue_domains")) else "",
        "Length": f"{family['median_length']:,} residues (median)",
        "Confidence": "" if family.get("orphaned") else f"{family['confidence']:.2f}",
        "Flags": ", ".join(family["flags"]),
        "Origin": "known before the build" if is_given(family) else "",
        "Best match": "" if is_given(family) else best_match(family),
        "Nearest known": "" if family["far_branch"] else _nearest(family),
        "Clan": family["clan"] or "",
        "Verdict": family["verdict"] or "",
    }


def given_name(family: Row) -> str:
    """The user's name for a family, else the name of the known family that it is, else nothing."""
    return family.get("name") or family.get("known_name") or ""


def is_given(family: Row) -> bool:
    """Whether it is a family of the library or table that the build started from."""
    return family["origin"] == "known"


def best_match(family: Row) -> str:
    """The known family that a family is or overlaps, with their score, or why there is none."""
    if is_given(family):
        return "known"
    if family["novelty"] in ("novel", "not examined"):
        return family["novelty"]
    if family.get("far_branch"):
        return f"a far branch of {_nearest(family)}"
    if family["reference_family"] is None:
        return "overlaps known domains" if family["novelty"] else ""
    names = " ".join(filter(None, (family["reference_family"], family["reference_name"])))
    return f"{'' if is_its_match(family) else 'overlaps '}{names} ({family['reference_score']:.2f})"


def short_match(family: Row) -> str:
    """For a list: the name of the known family that a family is, or after a ~ that of one which it only overlaps."""
    if is_its_match(family):
        return family["known_name"]
    name = family["nearest_name"] if family["far_branch"] else family["reference_name"] or family["reference_family"]
    return f"~ {name}" if name and family["novelty"] == "known" else ""


def flagged(label: str, flags: Iterable[str | None]) -> str:
    return label + "".join(f" [{flag.replace('_', ' ')}]" for flag in flags if flag)


def remarks(domain: Row) -> list[str]:
    """What sets one domain apart from its family's usual members."""
    return ["inferred"] * (domain.get("origin") == "inferred")


def is_its_match(family: Row) -> bool:
    """Whether a family is the known family that it matches best, and not a piece of it or a mixture."""
    return is_given(family) or family["known_name"] in {family["reference_name"], family["reference_family"]} - {None}


def link_evidence(link: Row) -> str:
    if link["n_sequences"] is None:
        return f"E-value {link['evalue']:.0e}"
    return f"{link['n_sequences']:,} sequence{'s' * (link['n_sequences'] != 1)}"


def known_apart(protein: Row) -> list[Row]:
    """A protein's known domains, less those that the build took over and draws as its own."""

    def is_drawn(known: Row) -> bool:
        start, end = known["seq_start"], known["seq_end"]
        own = (span for span in protein["resolved"] if span["family"] == known["family"])
        return any(span["seq_start"] <= end and start <= span["seq_end"] for span in own)

    return [known for known in protein["known"] if not is_drawn(known)]


def gene_place(neighbour: Row) -> str:
    """Where a row of `family_neighbours` usually lies. The family's own gene points right."""
    offset = neighbour["median_offset"]
    return f"{'→' if neighbour['same_strand'] >= 0.5 else '←'} {abs(offset)} {'up' if offset < 0 else 'down'}stream"


def _nearest(family: Row) -> str:
    """The known family whose profile is most like this one's, however little."""
    return f"{family['nearest_name']} (E-value {family['nearest_evalue']:.0e})" if family["nearest_known"] else ""


def _share(part: int, whole: int) -> str:
    return f"{part:,} ({percentage(part, whole)})"
