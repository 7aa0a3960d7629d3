"""In an add, new families leave the domains of edited families alone, however well they would fit."""

from collections.abc import Iterator

from everestdb.engine.precedence import clear_of
from everestdb.staging.contract import Output, Step, stage


@stage(reads=["voted_domains", "domain_records", "family_history"], writes=["voted_domains"])
def spare(step: Step) -> Iterator[Output]:
    if len(edited := step.read("edited_domains")):
        voted = step.read("all_voted")
        step.delete("voted_domains")
        yield "voted_domains", clear_of(voted, edited)
