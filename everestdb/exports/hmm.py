"""One HMMER3 model a family, with its gathering threshold."""

import io
from typing import IO

from pyhmmer.plan7 import HMMFile

from everestdb.exports import Selection
from everestdb.exports.text import title


def export(selection: Selection, handle: IO[str]) -> None:
    for family in selection.database.rows("export_hmms", families=selection.families):
        with HMMFile(io.BytesIO(family["hmm"])) as file:
            [model] = file
        model.name = model.accession = family["family"]
        model.description = title(family)
        for_sequence, _ = model.cutoffs.gathering or (
            family["gathering"],
            None,
        )  # Release 0.1.0 stored only the column.
        model.cutoffs.gathering = (for_sequence, family["gathering"])
        text = io.BytesIO()
        model.write(text)
        handle.write(text.getvalue().decode())
