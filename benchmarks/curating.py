"""Time each action of `curate` on a copy of a database, for families from the largest down.

uv run python benchmarks/curating.py FILE.duckdb [FAMILIES]
"""

import shutil
import statistics
import sys
import tempfile
import time
from collections import defaultdict

import everestdb
from everestdb.curation.outcome import Outcome

LARGEST_FIRST = """
SELECT family, length(consensus)
FROM families
WHERE length(consensus) >= 90 AND n_sequences >= 8 AND confidence >= 0.3 AND origin = 'discovered'
ORDER BY n_domains DESC, family
"""


def measure(database: everestdb.FamilyDatabase, n_families: int) -> dict[str, list[float]]:
    seconds = defaultdict(list)

    def timed(action: str, *arguments: object) -> Outcome:
        start = time.process_time()
        outcome = getattr(database, action)(*arguments)
        seconds[action].append(time.process_time() - start)
        return outcome

    families = database.sql(LARGEST_FIRST).rows()
    database.cut(families[0][0], 45)  # Loads the kernels, and migrates an older file.
    database.undo()
    for family, n_columns in families[:: max(1, len(families) // n_families)][:n_families]:
        timed("drop", family, database.members(family)["protein"][-1])
        timed("join", family, *timed("cut", family, n_columns // 2).created)
        timed("ends", family, 41, n_columns)
        timed("undo")
    return seconds


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        database = everestdb.open(shutil.copy(sys.argv[1], folder))
        print(database)
        for action, times in measure(database, int(sys.argv[2]) if sys.argv[2:] else 4).items():
            print(f"{action}: median {statistics.median(times):.2f} and at most {max(times):.2f} CPU seconds")
