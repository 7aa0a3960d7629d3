"""One HMMER3 model a family, with its gathering thresholds."""

import io
from collections.abc import Iterator
from typing import IO

from pyhmmer.plan7 import HMM

from everestdb.engine.executors import open_executor
from everestdb.engine.gathering import gathering_model
from everestdb.engine.search import runs
from everestdb.exports import Selection
from everestdb.exports.text import title


def export(selection: Selection, handle: IO[str]) -> None:
    handle.writelines(map(text, models(selection)))


def models(selection: Selection) -> Iterator[HMM]:
    """Made from the chosen families' present members, in order of id."""
    members = selection.database.frame("export_hmms", families=selection.families)
    titles = {family["family"]: title(family) for family in selection.database.families()}
    edges = [rows for _, rows in runs(members["family"].rle_id())]
    with open_executor() as executor:
        for rows, model in zip(edges, executor.map(gathering_model, (members[rows] for rows in edges)), strict=True):
            model.name = model.accession = members["family"][rows.start]
            model.description = titles[model.name]
            yield model


def text(model: HMM) -> str:
    stream = io.BytesIO()
    model.write(stream)
    return stream.getvalue().decode()
