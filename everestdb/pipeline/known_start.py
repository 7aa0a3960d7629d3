"""What a build or an add knows beforehand: a library or a table, and the stages that this adds to its plan."""

import json
import zlib
from pathlib import Path

from everestdb.database import store
from everestdb.errors import InputError
from everestdb.events import Listener
from everestdb.inputs.known_domains import KnownDomains
from everestdb.inputs.names import plain
from everestdb.library.cache import Library, cached_library, open_library
from everestdb.library.records import library_row
from everestdb.pipeline.fingerprints import Planned
from everestdb.stages.families.name import name
from everestdb.stages.families.relate import relate_to_library
from everestdb.stages.known.defer import defer
from everestdb.stages.known.draw import draw
from everestdb.stages.known.enrol import enrol
from everestdb.stages.known.given import known_library, known_table
from everestdb.stages.known.glean import glean
from everestdb.stages.known.recognise import recognise


def identity(known: Library | KnownDomains) -> str:
    """Work that began with another cannot be resumed."""
    clans = library_row(known, True)["clans"].item() if isinstance(known, Library) else ""
    return f" drawn {known.sha256} {zlib.crc32(clans.encode())}"


def for_build(plan: list[Planned], known: Library | KnownDomains) -> list[Planned]:
    plan = around_discovery(plan)
    if not isinstance(known, Library):
        return _after_input(plan, Planned(known_table, 0, "Storing known domains", {"known": known}))
    plan = _after_input(plan, Planned(known_library, 0, "Storing the library's families", {"library": known}))
    return _applying(plan, known, is_drawn=True, is_reference=True)


def for_add(
    plan: list[Planned], connection: store.Connection, moved: str | Path | None, say: Listener
) -> list[Planned]:
    """`moved` is where one of the database's libraries is now."""
    rows = connection.execute(store.sql_text("pipeline/libraries_in_use")).fetchall()
    at_hand = open_library(moved, None, say) if moved else None
    if at_hand and at_hand.sha256 not in {sha256 for _, sha256, *_ in rows}:
        raise InputError(
            f"{plain(str(moved))} is not a library that this database was built or annotated with.",
            hint="Leave --library out. To use another library, build again or run annotate.",
        )
    if connection.execute("FROM known_families LIMIT 1").fetchall():
        plan = around_discovery(plan)
    for path, sha256, clans, is_drawn, is_reference in rows:
        library = _found_again(path, sha256, at_hand, say).with_clans(json.loads(clans))
        plan = _applying(plan, library, is_drawn=is_drawn, is_reference=is_reference)
    return plan


def around_discovery(plan: list[Planned]) -> list[Planned]:
    settling = [step.stage for step in plan].index(name)
    giving_way = Planned(defer, 0, "Giving way to known families", {})
    plan = [
        *plan[:settling],
        giving_way,
        plan[settling],
        Planned(glean, 0, "Looking again in what is left", {}),
        Planned(draw, 0, "Drawing known families", {}),
        *plan[settling + 1 :],
    ]
    return _after_input(plan, Planned(enrol, 0, "Finding what known families missed", {}))


def _applying(plan: list[Planned], library: Library, **uses: bool) -> list[Planned]:
    plan = _after_input(plan, Planned(recognise, 0, "Searching with the library", {"library": library, **uses}))
    return [*plan[:-1], Planned(relate_to_library, 0, "Comparing with the library", {"library": library}), plan[-1]]


def _after_input(plan: list[Planned], first: Planned) -> list[Planned]:
    n_inputs = sum(step.stage.stores_input for step in plan)
    return [*plan[:n_inputs], first, *plan[n_inputs:]]


def _found_again(path: str, sha256: str, at_hand: Library | None, say: Listener) -> Library:
    library = at_hand if at_hand and at_hand.sha256 == sha256 else cached_library(path, sha256)
    if library is None and Path(path).is_file():
        library = open_library(path, None, say)
    if library is None or library.sha256 != sha256:
        fate = "has changed" if library else "is gone"
        raise InputError(
            f"The new proteins need this database's library, and {plain(path)} {fate}.",
            hint=f"Say where it is now with --library. Its SHA-256 is {sha256}.",
        )
    return library
