"""A folder of output that replaces an earlier one, and nothing else."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from everestdb.database.guard import refuse_to_destroy
from everestdb.database.queries import Database
from everestdb.errors import InputError

LISTING = ".everestdb-files"  # What we wrote, and so may replace.


def make_folder(path: Path) -> None:
    try:
        path.mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(f"{path} cannot be made a folder: {error.strerror}.") from error


@contextmanager
def output_folder(target: Path, database: Database) -> Iterator[Path]:
    """An empty folder to fill. On success its files take the place of those that an earlier export left in `target`.

    Other people's files there stay. A folder that holds only such files is refused.
    """
    is_new, listing = not os.path.lexists(target), target / LISTING
    make_folder(target)
    try:
        if listing.is_symlink() or (not listing.is_file() and any(target.iterdir())):
            raise InputError(
                f"{target} holds files that everestdb did not write.", hint="Give a new folder, or an empty one."
            )
        listing.touch()  # So that the remains of a killed export do not make the folder a stranger's.
        work = Path(tempfile.mkdtemp(prefix=".everestdb-", dir=target))
        try:
            yield work
            _publish(work, target, database)
        finally:
            shutil.rmtree(work)
    except OSError as error:
        raise InputError(f"{target} cannot be written: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            if os.listdir(target) == [LISTING] and not listing.stat().st_size:  # noqa: PTH208
                listing.unlink()
                if is_new:
                    target.rmdir()


def _publish(work: Path, target: Path, database: Database) -> None:
    listing = target / LISTING
    present, new = _entries(target, skip=work), _entries(work)
    # Only what is really there, so that an edited listing cannot point outside the folder.
    ours = present & set(listing.read_text(encoding="utf-8", errors="replace").splitlines())
    needed = new | {name.rpartition("/")[0] for name in new}
    if in_the_way := (present - ours) & needed or {name for name in new if (target / name).is_dir()}:
        raise InputError(
            f"{target / min(in_the_way)} was not written by everestdb, so it will not be overwritten.",
            hint="Move it, or choose another folder.",
        )
    # The guard reads each file, and a site has very many, so it sees only those that are named like an input.
    inputs = {database.path.name, *(Path(file["path"]).name for file in database.rows("input_files"))}
    refuse_to_destroy((target / name for name in ours if name.rpartition("/")[2] in inputs), [database])
    listing.write_text("\n".join(sorted(ours | new)), encoding="utf-8")  # Right even if the moves are interrupted.
    for folder in needed - new:
        (target / folder).mkdir(exist_ok=True)
    for name in new:
        (work / name).replace(target / name)
    for name in ours - new:
        (target / name).unlink()
    listing.write_text("\n".join(sorted(new)), encoding="utf-8")


def _entries(folder: Path, skip: Path | None = None) -> set[str]:
    """The files and links in a folder and in its folders, relative to it. Links are not followed."""
    found = set()
    for entry in os.scandir(folder):
        if not entry.is_dir(follow_symlinks=False):
            found.add(entry.name)
        elif skip is None or entry.name != skip.name:
            found.update(f"{entry.name}/{name}" for name in os.listdir(entry))  # noqa: PTH208
    return found
