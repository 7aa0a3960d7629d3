"""A methods section, written from the stages that ran, their parameters and the files that they read."""

import json
import textwrap
from collections.abc import Iterable
from pathlib import PurePath
from typing import IO

from everestdb.database.facts import is_given, parameters, percentage
from everestdb.database.queries import NOVELTY_RULE, Row
from everestdb.exports import Selection

CITATION = (
    "[1] Portugaly, Harel, Linial and Linial (2006). EVEREST: automatic identification and classification of protein "
    "domains in all protein sequences. BMC Bioinformatics 7:277. doi:10.1186/1471-2105-7-277"
)

# What each stage adds to the text; nothing, if it decides nothing. A sentence may use {rounds} and the kinds of input.
# Older databases name stages that are gone, so those stay. A stage whose method changes needs a new name.
STAGES = {
    "ingest": "",
    "reference": "",
    "known_library": "",
    "known_table": "The given known domains were kept as they were.",
    "recognise": "Known domains were found with a library of HMMER3 models, at its gathering thresholds if it had any.",
    "enrol": "A profile of each known family's domains sought further members, and all were masked for discovery.",
    "defer": "A new family that found a known family's domains, or only flanked them, was counted as that family.",
    "glean": "The new families then searched what no family held, with a looser threshold beside known neighbours.",
    "draw": "",
    "recruit": "A diverse few homologues of each stretch were taken from {homologues}, as evidence only.",
    "carry": "The existing families were searched for on the new proteins before new families were sought.",
    "redundancy": "One sequence stood for each set of near-identical ones.",
    "repeats": "Tandem repeats were reduced to their first and last unit.",
    "pairs": "The sequences were aligned all against all.",
    "group": "In {rounds}, aligned segments that overlap on a sequence were grouped.",
    "cluster": "The groups were clustered by average linkage.",
    "select": "",
    "model": "A profile was estimated for each selected cluster.",
    "rescan": "The sequences were searched with the profiles.",
    "learn": "Classifiers of domain ends and of candidate families were trained on the known domains of {reference}.",
    "refit": "The judge of candidates was refitted to the known domains of {reference}, with whole clans left out.",
    "cut": "The profiles were cut at predicted domain ends, and the pieces scored as candidate families with XGBoost.",
    "reseed": "The members of the best candidates seeded the next round.",
    "pick": "One candidate was picked for each stretch of sequence.",
    "model_sets": "",
    "vote": "Each family's profiles searched all sequences for its domains.",
    "spare": "",
    "name": "Families competed for the stretches that they shared.",
    "hmms": "A HMMER3 model was built for each family.",
    "regions": "Signal peptides, membrane helices, coiled coils and disorder were predicted between the domains.",
    "link": "",
    "misses": "",
    "relate": "The families were compared with one another, profile against profile.",
    "relate_to_library": "They were compared with the library's models in the same way.",
    "summarise": "",
}


def export(selection: Selection, handle: IO[str]) -> None:
    wrapped = (textwrap.fill(block, 100, break_long_words=False, break_on_hyphens=False) for block in blocks(selection))
    handle.write("\n\n".join(wrapped) + "\n")


def blocks(selection: Selection) -> list[str]:
    """The paragraph, each release's libraries and parameters, and the citation."""
    database = selection.database
    releases, steps, files = database.rows("releases"), database.rows("steps"), database.rows("input_files")
    sentences, details = [], []
    described: set[str] = set()
    for release in releases:
        ran = [step for step in steps if step["release"] == release["release"]]
        sentences += [_opening(release, files), *_stages(ran, described, files)]
        sentences += _edits(
            [edit["command"] for edit in database.rows("edits") if edit["release"] == release["release"]]
        )
        described.update(step["stage"] for step in ran)
        details.append(_details(release, ran))
    paragraph = " ".join([*sentences, *_results(selection)])
    return [paragraph, *filter(None, details), CITATION]


def _opening(release: Row, files: list[Row]) -> str:
    read = _named(file for file in files if (file["release"], file["kind"]) == (release["release"], "sequences"))
    program = f"everestdb {release['everestdb_version']} ({parameters(release)})"
    if release["command"] == "build":
        return f"Protein domain families were inferred from {read} with {program}, which derives from EVEREST [1]."
    return f"The proteins of {read} were added with {program}."


def _stages(ran: list[Row], described: set[str], files: list[Row]) -> list[str]:
    """A sentence for each stage that has not been described yet, in the order of their first runs."""
    n_rounds = max((step["round"] for step in ran), default=0)
    rounds = "one round" if n_rounds == 1 else f"each of {n_rounds} rounds"
    inputs = {kind: _named(file for file in files if file["kind"] == kind) for kind in ("reference", "homologues")}
    stages = (stage for stage in dict.fromkeys(step["stage"] for step in ran) if stage not in described)
    return [
        STAGES[stage].format(rounds=rounds, **inputs) if stage in STAGES else f"The stage {stage} was run."
        for stage in stages
        if STAGES.get(stage) != ""
    ]


def _edits(commands: list[str]) -> list[str]:
    if not commands:
        return []
    return [
        "Families were then edited by hand with everestdb curate, which models each anew and searches for its members "
        f"again: {'; '.join(commands)}."
    ]


def _results(selection: Selection) -> list[str]:
    totals = selection.database.totals()
    sentences = [
        f"The {totals['n_proteins']:,} proteins ({totals['n_residues']:,} residues) gave {totals['n_families']:,} "
        f"families with {totals['n_domains']:,} domains, which cover "
        f"{percentage(totals['n_covered_residues'], totals['n_residues'])} of the residues."
    ]
    families = selection.database.families()
    if n_given := sum(map(is_given, families)):
        sentences.append(f"Of these families, {n_given:,} were known and {len(families) - n_given:,} discovered.")
    if totals["n_reference_domains"]:
        sentences.append(
            f"They were compared with {totals['n_reference_domains']:,} known domains from "
            f"{_named(selection.database.rows('reference_files'))}, which covered {totals['n_examined_proteins']:,} of "
            f"the proteins. {NOVELTY_RULE} By this rule {totals['n_novel_families']:,} were novel"
            + (f", and {unexamined:,} could not be judged." if (unexamined := totals["n_unexamined_families"]) else ".")
        )
    if n_branches := sum(family["far_branch"] for family in families):
        sentences.append(f"Not counted as novel are {n_branches:,} whose profile surely resembled a known family's.")
    asked = [
        *([f"the verdict {selection.verdict}"] if selection.verdict else []),
        *([f"a confidence of at least {selection.min_confidence:g}"] if selection.min_confidence is not None else []),
    ]
    if asked:
        n_kept = len({row["family"] for row in families}.difference(selection.hidden))
        sentences.append(f"Only families with {' and '.join(asked)} were kept: {n_kept:,} of {totals['n_families']:,}.")
    elif selection.hidden:
        sentences.append(f"Families rejected by hand, and left out: {len(selection.hidden):,}.")
    return sentences


def _details(release: Row, ran: list[Row]) -> str:
    """Empty for a release of everestdb 0.2, which recorded neither."""
    libraries = ", ".join(f"{name} {version}" for name, version in json.loads(release["libraries"] or "{}").items())
    settings = dict.fromkeys(
        f"{name}={value}" for step in ran for name, value in json.loads(step["parameters"] or "{}").items()
    )
    which = "The build" if release["command"] == "build" else f"Release {release['release']}"
    parts = [
        libraries and f"{which} ran with {libraries}.",
        settings and f"Its parameters were {', '.join(settings)}.",
    ]
    return " ".join(part for part in parts if part)


def _named(files: Iterable[Row]) -> str:
    return ", ".join(dict.fromkeys(f"{PurePath(file['path']).name} (SHA-256 {file['sha256']})" for file in files))
