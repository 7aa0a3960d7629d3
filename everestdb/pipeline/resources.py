"""The threads, memory and cluster that a run may use. None of them changes its result."""

import math
import re
from dataclasses import dataclass
from pathlib import Path

from everestdb.engine.machine import available_cores, available_memory
from everestdb.errors import InputError

MIB = 2**20
GIB = 2**30

# The least a build can run in: the libraries, each thread's scratch, the arrays that grow with the input, and DuckDB.
# Fitted to the peaks of builds of 0.5 to 41 million residues.
BASE_BYTES = 520 * MIB
THREAD_BYTES, THREAD_BYTES_PER_RESIDUE, MAX_THREAD_BYTES = 128 * MIB, 4, 320 * MIB  # Tasks grow, up to a point.
BYTES_PER_RESIDUE = 16
DUCKDB_BYTES, DUCKDB_BYTES_PER_RESIDUE = 256 * MIB, 4
DUCKDB_BYTES_PER_THREAD = 128 * MIB  # With less, it may run out before it can spill.


@dataclass(frozen=True)
class Resources:
    threads: int
    temp_dir: Path | None
    scheduler: str | None
    duckdb_memory: int  # The rest is for the stages' own arrays.

    @property
    def duckdb_threads(self) -> int:
        return min(self.threads, self.duckdb_memory // DUCKDB_BYTES_PER_THREAD)


@dataclass(frozen=True)
class Request:
    """What the user asked for. None leaves the choice to us."""

    threads: int | None
    memory: int | str | None
    temp_dir: str | Path | None
    scheduler: str | None

    def grant(self, n_residues: int) -> Resources:
        """Fill in the defaults, or refuse a limit that this much input cannot meet."""
        if self.threads is not None and self.threads < 1:
            raise InputError(f"A build needs at least one thread, not {self.threads}.")
        for_duckdb = DUCKDB_BYTES + DUCKDB_BYTES_PER_RESIDUE * n_residues
        fixed = BASE_BYTES + for_duckdb + BYTES_PER_RESIDUE * n_residues
        per_thread = min(MAX_THREAD_BYTES, THREAD_BYTES + THREAD_BYTES_PER_RESIDUE * n_residues)
        if self.memory is None:
            memory = min(available_memory(), max(2 * GIB, fixed + per_thread * (self.threads or available_cores())))
            limit = f"The {memory // MIB}M of memory available here"
        else:
            memory = parse_size(self.memory) if isinstance(self.memory, str) else self.memory
            limit = f"--memory {self.memory}"
        threads = self.threads or max(1, min(available_cores(), (memory - fixed) // per_thread))
        needed = fixed + per_thread * threads
        if memory < needed:
            raise InputError(
                f"{limit} is too little: {n_residues:,} residues with --threads {threads} "
                f"need at least {math.ceil(needed / MIB)}M.",
                hint="Allow more memory, or use fewer threads or proteins.",
            )
        temp_dir = Path(self.temp_dir) if self.temp_dir else None
        return Resources(threads, temp_dir, self.scheduler, for_duckdb + (memory - needed) // 4)


def parse_size(text: str) -> int:
    """Bytes, from a size such as `2G`, `1.5GiB` or `800 MB`. Units are powers of 1024, as in SLURM."""
    size = re.fullmatch(r"([0-9]{1,12}(?:\.[0-9]+)?) ?([KMGT])(?:I?B)?", text.strip().upper())
    if not size:
        raise InputError(f"--memory {text} is not a size.", hint="Give a number and a unit, such as 800M or 2G.")
    return int(float(size[1]) * 1024 ** ("KMGT".index(size[2]) + 1))
