"""What an edit reads of a database, in the kernels' coordinates."""

import json
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from everestdb.database import store
from everestdb.database.coordinates import for_kernels, for_tables
from everestdb.kernels.alphabet import Sequences, encode
from everestdb.kernels.complexity import mask_low_complexity
from everestdb.kernels.profiles import from_bytes
from everestdb.pipeline import settings
from everestdb.staging.contract import Stage


class State:
    """The attributes are the database as it was before the edit."""

    def __init__(self, connection: store.Connection) -> None:
        self.connection = connection
        self.families = self.read("stages/family_records")
        self.domains = self.read("stages/all_domains")
        self.known = self.read("stages/known_records")
        self.dropped = self.read("curation/dropped_members")
        self.space: int = self.read("stages/search_space").item()
        self.has_regions = bool(connection.execute("FROM region_records LIMIT 1").fetchall())  # Not if migrated.
        self.sequences = encode(self.read("stages/all_sequences")["residues"])

    def read(self, query: str, **values: object) -> pl.DataFrame:
        """As a stage's `read`, but it also sees what the edit has written so far."""
        given = {
            name: for_tables(value) if isinstance(value, pl.DataFrame) else value for name, value in values.items()
        }
        return for_kernels(store.frame(self.connection, query, **given))

    def members(self, *families: str) -> pl.DataFrame:
        return self.domains.filter(pl.col("family").is_in(families))

    def profile(self, family: str) -> np.ndarray:
        return from_bytes(self.read("curation/voters", families=[family])["profile"][0])

    def unused_id(self) -> str:
        return f"EV{self.read('stages/last_numbers')['family'].item() + 1:06}"

    @cached_property
    def masked(self) -> Sequences:
        mask_low_complexity(residues := self.sequences.residues.copy())
        return self.sequences._replace(residues=residues)

    def parameters(self, stage: Stage) -> Any:
        """A stage's one group of parameters, as the database was built."""
        [(stored,)] = self.connection.execute("SELECT max_by(parameters, release) FROM releases").fetchall()
        [group] = settings.groups_for(stage, settings.saved(json.loads(stored), settings.declared([stage]))).values()
        return group
