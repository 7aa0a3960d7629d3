"""Step 10: each set of models finds its domains on every sequence, near-copies included."""

from collections.abc import Iterator

from everestdb.engine.voting import accepted, voting_tasks
from everestdb.staging.contract import Output, Step, stage
from everestdb.staging.sequences import all_masked, search_space


@stage(reads=["sequences", "model_sets"], writes=["voted_domains"])
def vote(step: Step) -> Iterator[Output]:
    sequences, space = all_masked(step), search_space(step)
    for domains in step.resumable_map(accepted, voting_tasks(step.read("model_sets")), sequences, space):
        yield "voted_domains", domains.rename({"set": "pick_id"})
