"""The order of the stages. One that needs more than its Step gets it through `partial`."""

from functools import partial

from everestdb.inputs.known_domains import KnownDomains
from everestdb.inputs.proteins import ProteinInput
from everestdb.parameters import Parameters
from everestdb.pipeline.runner import Planned
from everestdb.stages.families.hmms import hmms
from everestdb.stages.families.link import link
from everestdb.stages.families.model_sets import model_sets
from everestdb.stages.families.name import name
from everestdb.stages.families.pick import pick
from everestdb.stages.families.summarise import summarise
from everestdb.stages.families.vote import vote
from everestdb.stages.prepare.carry import carry
from everestdb.stages.prepare.ingest import ingest
from everestdb.stages.prepare.pairs import pairs
from everestdb.stages.prepare.redundancy import redundancy
from everestdb.stages.prepare.reference import reference
from everestdb.stages.prepare.repeats import repeats
from everestdb.stages.rounds.cluster import cluster
from everestdb.stages.rounds.cut import cut
from everestdb.stages.rounds.group import group
from everestdb.stages.rounds.learn import is_enough_to_learn, learn
from everestdb.stages.rounds.model import model
from everestdb.stages.rounds.rescan import rescan
from everestdb.stages.rounds.reseed import reseed
from everestdb.stages.rounds.select import select


def build_plan(given: ProteinInput, known: KnownDomains | None, parameters: Parameters) -> list[Planned]:
    return [
        Planned(partial(ingest, given=given), 0, "Storing proteins"),
        *([Planned(partial(reference, known=known), 0, "Storing known domains")] if known else []),
        *_discovery(parameters.rounds, trains=known is not None and is_enough_to_learn(known)),
    ]


def add_plan(given: ProteinInput, parameters: Parameters) -> list[Planned]:
    return [
        Planned(partial(ingest, given=given), 0, "Storing proteins"),
        Planned(carry, 0, "Finding existing families"),
        *_discovery(parameters.rounds, trains=False),
    ]


def _discovery(rounds: int, trains: bool) -> list[Planned]:
    plan = [
        Planned(redundancy, 0, "Choosing representatives"),
        Planned(repeats, 0, "Finding tandem repeats"),
        Planned(pairs, 0, "Comparing all against all"),
    ]
    for round in range(1, rounds + 1):
        stages = [
            (group, "grouping segments"),
            (cluster, "clustering groups"),
            (select, "selecting clusters"),
            (model, "building models"),
            (rescan, "searching with models"),
            *[(learn, "training the selector")] * trains,
            (cut, "cutting models into candidates"),
            *[(reseed, "choosing segments")] * (round < rounds),
        ]
        plan += [Planned(stage, round, f"Round {round}: {title}") for stage, title in stages]
    return [
        *plan,
        Planned(partial(pick, trains=trains), 0, "Picking families"),
        Planned(model_sets, 0, "Building their models"),
        Planned(vote, 0, "Voting on domains"),
        Planned(name, 0, "Settling overlaps"),
        Planned(hmms, 0, "Building HMMER models"),
        Planned(link, 0, "Linking families"),
        Planned(summarise, 0, "Labelling families"),
    ]
