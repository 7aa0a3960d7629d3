"""Large arrays on a Dask cluster: sent shard by shard to each worker's scratch folder, and mapped from there.

Neither the scheduler nor a worker ever holds a whole one, so the memory that they need does not grow with the input.
"""

import hashlib
import pickle
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from everestdb.errors import EverestError

MIN_BYTES, SHARD_BYTES = 2**20, 2**23  # A smaller array travels with the rest.
RETRY_SECONDS = 0.2


def packed(value: Any) -> tuple[tuple[bytes, list[str]], dict[str, memoryview]]:
    """A parcel for `unpacked`, and the large arrays that it leaves out, by the names that it knows them by."""
    left_out: list[memoryview] = []

    def is_small(buffer: pickle.PickleBuffer) -> bool:
        if buffer.raw().nbytes >= MIN_BYTES:
            left_out.append(buffer.raw())
        return buffer.raw().nbytes < MIN_BYTES

    rest = pickle.dumps(value, 5, buffer_callback=is_small)
    names = [hashlib.sha256(array).hexdigest() for array in left_out]
    return (rest, names), dict(zip(names, left_out, strict=True))


def unpacked(parcel: tuple[bytes, list[str]], owner: str) -> Any:
    """In a task. On a worker that has just joined, the task goes back in the queue until the arrays have come."""
    from distributed import Reschedule, get_worker

    rest, names = parcel
    files = [_folder(get_worker(), owner) / name for name in names]
    if not all(file.exists() for file in files):
        time.sleep(RETRY_SECONDS)
        raise Reschedule
    return pickle.loads(rest, buffers=[np.memmap(file, mode="r+") for file in files])


def supply(client: Any, arrays: Mapping[str, memoryview]) -> None:
    """Leave each worker with these of the client's arrays and no others. One that dies meanwhile is passed over."""
    lacking = client.run(_keep_only, client.id, list(arrays), on_error="ignore")
    for name, array in arrays.items():
        workers = [worker for worker, names in lacking.items() if name in names]
        for offset in range(0, len(array) if workers else 0, SHARD_BYTES):
            shard = bytes(array[offset : offset + SHARD_BYTES])
            problems = client.run(
                _append, client.id, name, offset, shard, len(array), workers=workers, on_error="ignore"
            )
            if problem := next(filter(None, problems.values()), None):
                raise EverestError(
                    f"A Dask worker cannot write to its scratch folder: {problem}",
                    hint="Start it with a --local-directory that has room, then run the same command again to resume.",
                )


def _folder(worker: Any, owner: str) -> Path:
    return Path(worker.local_directory, f"everestdb-{owner}")


def _keep_only(owner: str, names: list[str], dask_worker: Any) -> set[str]:
    """Returns those that are lacking."""
    files = list(_folder(dask_worker, owner).glob("*"))
    for file in files:
        if file.name not in names:
            file.unlink()
    return set(names) - {file.name for file in files}


def _append(owner: str, name: str, offset: int, shard: bytes, total: int, dask_worker: Any) -> str | None:
    """The file gets its name only when it is whole. Returns what went wrong."""
    part = _folder(dask_worker, owner) / f"{name}.part"
    try:
        part.parent.mkdir(exist_ok=True)
        with part.open("ab") as stream:
            size = offset + stream.write(shard) if stream.tell() == offset else 0
        if size == total:
            part.rename(part.with_suffix(""))
    except OSError as error:
        return str(error)
    return None
