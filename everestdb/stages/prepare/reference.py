"""Store the known domains that the user gave."""

from collections.abc import Iterator

import polars as pl

from everestdb.inputs.known_domains import KnownDomains
from everestdb.staging.contract import Output, Step, stage


@stage(reads=["protein_records"], writes=["reference_domains", "input_files"], stores_input=True)
def reference(step: Step, known: KnownDomains) -> Iterator[Output]:
    yield "reference_domains", step.read("reference_with_ids", known=known.domains)
    file = {"kind": "reference", "path": known.path, "sha256": known.sha256, "n_records": known.n_matched}
    yield "input_files", pl.DataFrame([file])
