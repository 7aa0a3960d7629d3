"""With a reference: correct the judge that picks candidates, on the user's own known domains."""

from collections.abc import Iterator

import polars as pl

from everestdb import trained
from everestdb.inputs.known_domains import KnownDomains
from everestdb.kernels.levels import MIN_DOMAINS
from everestdb.selector.labels import TARGETS, Reference, Verdicts
from everestdb.staging.contract import Output, Step, stage
from everestdb.staging.hearing import HEARING_TABLES, Hearing, Listening

MIN_FAMILIES = 30


def is_enough_to_learn(known: KnownDomains) -> bool:
    """A handful of families would teach only their own quirks."""
    return known.domains.group_by("reference_family").len().filter(pl.col("len") >= MIN_DOMAINS).height >= MIN_FAMILIES


@stage(
    reads=[*HEARING_TABLES, "reference_domains"],
    writes=["selectors", "refitted_scores"],
    trained=lambda round: [trained.choice_file()],
)
def refit(step: Step, listening: Listening) -> Iterator[Output]:
    from everestdb.selector.refitting import refitted  # scikit-learn takes a second to import.

    hearing, known = Hearing.of(step, listening), step.read("training_domains")
    if not hearing or known.is_empty():
        return
    reference = Reference.of(known, hearing.pool.sequences)
    verdicts = Verdicts.of(hearing.pool.members, reference)
    if result := refitted(trained.choice_file().read_bytes(), hearing.features, verdicts, reference):
        yield "selectors", pl.DataFrame({"name": "choice", "fold": 0, "booster": [result.booster]})
        yield "refitted_scores", pl.DataFrame(result.chances, TARGETS[:2], orient="row").with_row_index("position")
