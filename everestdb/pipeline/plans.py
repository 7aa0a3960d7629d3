"""The order of the stages. One that needs more than its Step gets it through `partial`."""

from functools import partial

from everestdb.formats.known_domains import KnownDomains
from everestdb.formats.proteins import ProteinInput
from everestdb.parameters import Parameters
from everestdb.pipeline.runner import Planned
from everestdb.stages.ingest import ingest
from everestdb.stages.reference import reference
from everestdb.stages.summarise import summarise


def build_plan(given: ProteinInput, known: KnownDomains | None, parameters: Parameters) -> list[Planned]:
    return [
        Planned(partial(ingest, given=given), 0, "Storing proteins"),
        *([Planned(partial(reference, known=known), 0, "Storing known domains")] if known else []),
        Planned(summarise, 0, "Labelling families"),
    ]


def add_plan(given: ProteinInput, parameters: Parameters) -> list[Planned]:
    return [
        Planned(partial(ingest, given=given), 0, "Storing proteins"),
        Planned(summarise, 0, "Labelling families"),
    ]
