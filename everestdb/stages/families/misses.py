"""Where a source lacks a family, the closest that it comes: an absence without that is a sure one."""

from collections.abc import Iterator

import polars as pl

from everestdb.engine import search
from everestdb.engine.voting import FULL_RESIDUES, voting_tasks
from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.profiles import Profiles, from_bytes
from everestdb.staging.contract import Output, Step, parameter, parameters, stage
from everestdb.staging.sequences import all_masked, search_space


@parameters("misses")
class Missing:
    max_evalue: float = parameter(
        0.1, "Over all sources. Weaker matches are of the family no more often than none.", least=1e-100, most=1
    )


@stage(
    reads=["sequences", "protein_records", "family_models", "domain_records", "model_sets", "leader_hits"],
    writes=["miss_records"],
)
def misses(step: Step, missing: Missing) -> Iterator[Output]:
    """The vote has the hits of the families that it has just found. Older and known ones must be searched for."""
    step.delete("miss_records")
    if (models := step.read("models_with_absences")).is_empty():
        return
    voted = step.read("voted_hits", leaders=models["family", "profile"], max_evalue=missing.max_evalue)
    yield "miss_records", step.read("closest_misses", found=voted)
    space = search_space(step)
    if tasks := voting_tasks(models.join(voted, "family", "anti", maintain_order="left"), space):
        for hits in step.map(weak_hits, tasks, all_masked(step), space, missing):
            yield "miss_records", step.read("closest_misses", found=hits)


def weak_hits(models: pl.DataFrame, sequences: Sequences, space: int, missing: Missing) -> pl.DataFrame:
    profiles = Profiles.of([from_bytes(stored) for stored in models["profile"]])
    hits = search.find(profiles, sequences, space, search.Effort(missing.max_evalue).thinned(space, FULL_RESIDUES))
    return hits.select("sequence_id", "start", "stop", "evalue", family=models["family"].gather(hits["profile"]))
