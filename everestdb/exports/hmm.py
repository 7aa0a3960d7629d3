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
        if model.cutoffs.gathering is None:  # A model of release 0.1.0 has its one threshold in the column alone.
            model.cutoffs.gathering = (family["gathering"], family["gathering"])
        text = io.BytesIO()
        model.write(text)
        handle.write(text.getvalue().decode())
