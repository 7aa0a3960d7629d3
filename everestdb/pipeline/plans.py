"""The order of the stages. One that needs more than its Step gets it through `partial`."""

from functools import partial

from everestdb.formats.known_domains import KnownDomains
from everestdb.formats.proteins import ProteinInput
from everestdb.parameters import Parameters
from everestdb.pipeline.runner import Planned
from everestdb.stages.carry import carry
from everestdb.stages.cluster import cluster
from everestdb.stages.cut import cut
from everestdb.stages.group import group
from everestdb.stages.hmms import hmms
from everestdb.stages.ingest import ingest
from everestdb.stages.learn import is_enough_to_learn, learn
from everestdb.stages.link import link
from everestdb.stages.model import model
from everestdb.stages.model_sets import model_sets
from everestdb.stages.name import name
from everestdb.stages.pairs import pairs
from everestdb.stages.pick import pick
from everestdb.stages.redundancy import redundancy
from everestdb.stages.reference import reference
from everestdb.stages.repeats import repeats
from everestdb.stages.rescan import rescan
from everestdb.stages.reseed import reseed
from everestdb.stages.select import select
from everestdb.stages.summarise import summarise
from everestdb.stages.vote import vote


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
