"""The candidates of every round so far, with their members."""

from typing import NamedTuple

import numpy as np
import polars as pl

from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.members import Members
from everestdb.staging.contract import Step

POOL_TABLES = ("candidates", "candidate_members")


class Pool(NamedTuple):
    candidates: pl.DataFrame
    members: Members
    strengths: np.ndarray
    sequences: Sequences

    @classmethod
    def read(cls, step: Step, sequences: Sequences) -> "Pool":
        def packed(block: pl.DataFrame) -> pl.DataFrame:
            starts, stops = sequences.spans(block)
            return block.select("member_id", "strength", start=starts, stop=stops)

        found, rows = step.read("candidates"), step.spill.columns(map(packed, step.stream("candidate_members")))
        firsts, low = np.zeros(len(found), np.int64), 0
        for round, n_rows in step.read("candidate_member_counts").iter_rows():
            own = (found["round"] == round).to_numpy()
            firsts[own] = low + np.searchsorted(
                rows["member_id"][low : low + n_rows], found["first_member"].filter(own)
            )
            low += n_rows
        members = Members(firsts, found["n_members"].to_numpy().astype(np.int64), rows["start"], rows["stop"])
        return cls(found, members, rows["strength"], sequences)

    def members_of(self, chosen: np.ndarray, id_column: str) -> pl.DataFrame:
        """The stretches of these candidates, numbered by their place in `chosen`."""
        rows = self.members.rows(chosen)
        sequence = self.sequences.at(self.members.starts[rows])
        origins = self.sequences.starts[sequence]
        stretches = {
            "sequence_id": sequence,
            "start": self.members.starts[rows] - origins,
            "stop": self.members.stops[rows] - origins,
            id_column: np.repeat(np.arange(len(chosen)), self.members.sizes[chosen]),
        }
        return pl.DataFrame(stretches).cast(pl.Int32).with_columns(strength=self.strengths[rows])
