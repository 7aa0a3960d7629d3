"""Step 10: each set of models finds its domains on every sequence, near-copies included."""

from collections.abc import Iterator

from everestdb.engine.voting import accepted, voting_tasks
from everestdb.kernels.complexity import masked
from everestdb.stages.contract import Output, Step
from everestdb.stages.working import search_space, stored


def vote(step: Step) -> Iterator[Output]:
    sequences, space = masked(step.read("all_sequences")["residues"]), search_space(step)
    for domains in step.resumable_map(accepted, voting_tasks(step.read("model_sets")), sequences, space):
        yield "voted_domains", stored(domains.rename({"set": "pick_id"}))
