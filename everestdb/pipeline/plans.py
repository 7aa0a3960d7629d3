"""The order of the stages."""

from dataclasses import Field

from everestdb.errors import InputError
from everestdb.events import Listener, Notice
from everestdb.inputs.known_domains import KnownDomains
from everestdb.inputs.proteins import ProteinInput
from everestdb.inputs.streaming import ProteinStream
from everestdb.pipeline.fingerprints import Planned
from everestdb.pipeline.known_start import around_discovery
from everestdb.pipeline.settings import Settings, declared, groups_for
from everestdb.stages.families.link import link
from everestdb.stages.families.misses import misses
from everestdb.stages.families.model_sets import model_sets
from everestdb.stages.families.name import name
from everestdb.stages.families.pick import pick
from everestdb.stages.families.refit import MIN_FAMILIES, is_enough_to_learn, refit
from everestdb.stages.families.regions import regions
from everestdb.stages.families.relate import relate
from everestdb.stages.families.spare import spare
from everestdb.stages.families.summarise import summarise
from everestdb.stages.families.vote import vote
from everestdb.stages.prepare.carry import carry
from everestdb.stages.prepare.ingest import ingest
from everestdb.stages.prepare.pairs import pairs
from everestdb.stages.prepare.recruit import recruit
from everestdb.stages.prepare.redundancy import redundancy
from everestdb.stages.prepare.reference import reference
from everestdb.stages.prepare.repeats import repeats
from everestdb.stages.rounds.cluster import cluster
from everestdb.stages.rounds.cut import cut
from everestdb.stages.rounds.group import group
from everestdb.stages.rounds.model import model
from everestdb.stages.rounds.rescan import rescan
from everestdb.stages.rounds.reseed import reseed
from everestdb.stages.rounds.select import select


def build_plan(
    given: ProteinInput,
    known: KnownDomains | None,
    rounds: int,
    listener: Listener,
    homologues: ProteinStream | None = None,
) -> list[Planned]:
    trains = known is not None and is_enough_to_learn(known)
    if known and not trains:
        listener(Notice(f"Training needs {MIN_FAMILIES} known families, so the shipped selector is used."))
    return [
        Planned(ingest, 0, "Storing proteins", {"given": given}),
        *([Planned(reference, 0, "Storing known domains", {"known": known})] if known else []),
        *([Planned(recruit, 0, "Finding outside homologues", {"homologues": homologues})] if homologues else []),
        *_discovery(rounds, trains),
    ]


def add_plan(given: ProteinInput, rounds: int) -> list[Planned]:
    return [
        Planned(ingest, 0, "Storing proteins", {"given": given}),
        Planned(carry, 0, "Finding existing families", {}),
        *_discovery(rounds, trains=False, adds=True),
    ]


def _discovery(rounds: int, trains: bool, adds: bool = False) -> list[Planned]:
    plan = [
        Planned(redundancy, 0, "Choosing representatives", {}),
        Planned(repeats, 0, "Finding tandem repeats", {}),
        Planned(pairs, 0, "Comparing all against all", {}),
    ]
    for round in range(1, rounds + 1):
        stages = [
            (group, "grouping segments"),
            (cluster, "clustering groups"),
            (select, "selecting clusters"),
            (model, "building models"),
            (rescan, "searching with models"),
            (cut, "cutting models into candidates"),
            *[(reseed, "choosing segments")] * (round < rounds),
        ]
        plan += [Planned(stage, round, f"Round {round}: {title}", {}) for stage, title in stages]
    return [
        *plan,
        *[Planned(refit, 0, "Learning from the known domains", {})] * trains,
        Planned(pick, 0, "Picking families", {}),
        Planned(model_sets, 0, "Building their models", {}),
        Planned(vote, 0, "Voting on domains", {}),
        *[Planned(spare, 0, "Sparing edited families", {})] * adds,
        Planned(name, 0, "Settling overlaps", {}),
        Planned(regions, 0, "Marking what is no domain", {}),
        Planned(link, 0, "Linking families", {}),
        Planned(misses, 0, "Looking for near misses", {}),
        Planned(relate, 0, "Comparing their profiles", {}),
        Planned(summarise, 0, "Labelling families", {}),
    ]


def all_parameters() -> dict[str, Field]:
    return declared([recruit, *(planned.stage for planned in around_discovery(_discovery(rounds=2, trains=True)))])


def with_parameters(plan: list[Planned], settings: Settings) -> list[Planned]:
    return [step._replace(arguments={**groups_for(step.stage, settings), **step.arguments}) for step in plan]


def stopping_after(plan: list[Planned], last: str) -> list[Planned]:
    """Up to a stage's last run, or that of one round, as in cut:2. The summaries then make the file readable."""
    ends = [k for k, step in enumerate(plan, 1) if last in (step.stage.name, f"{step.stage.name}:{step.round}")]
    if not ends:
        names = ", ".join(dict.fromkeys(step.stage.name for step in plan))
        raise InputError(f"This build has no stage {last!r}.", hint=f"Its stages are {names}.")
    return [*plan[:-1][: ends[-1]], plan[-1]]
