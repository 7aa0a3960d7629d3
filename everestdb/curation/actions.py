"""The actions of `curate`. Each is one transaction, and a family may be given by id or by name."""

import re
from contextlib import nullcontext
from typing import Any

from everestdb.curation.outcome import Outcome, snapshot
from everestdb.database import journal
from everestdb.database.queries import Database
from everestdb.errors import InputError
from everestdb.known.reference import summarising_after


def join(database: Database, first: str, second: str) -> Outcome:
    """Two pieces that lie side by side become one domain."""
    ids = _two(database, first, second)
    return _edit(database, "join", " ".join(ids), *ids)


def merge(database: Database, first: str, second: str) -> Outcome:
    """Two sister families become one, with the id of the first."""
    ids = _two(database, first, second)
    return _edit(database, "merge", " ".join(ids), *ids)


def cut(database: Database, family: str, column: int) -> Outcome:
    """The columns after `column` become a new family."""
    family = _editable(database, family)
    return _edit(database, "cut", f"{family} {column}", family, column)


def ends(database: Database, family: str, start: int, end: int) -> Outcome:
    """Keep these columns. A start below 1, or an end past the last column, extends the model along its members."""
    family = _editable(database, family)
    return _edit(database, "ends", f"{family} {start}-{end}", family, start, end)


def drop(database: Database, family: str, member: str) -> Outcome:
    """Take a protein from a family or, given as NAME/START-END, one of its domains."""
    family, span = _editable(database, family), None
    domain = re.fullmatch(r"(.+)/(\d{1,9})-(\d{1,9})", member)
    if domain and not database.rows("protein", name=member):  # A protein's own name may end so.
        member, span = domain[1], (int(domain[2]), int(domain[3]))
    protein = database.protein(member)
    name = protein["protein"]
    arguments = f"{family} {name}" + (f"/{span[0]}-{span[1]}" if span else "")
    return _edit(database, "drop", arguments, family, protein["sequence_id"], name, span)


def undo(database: Database) -> Outcome:
    """Take back the last action that is not yet undone."""
    with database.writing() as connection:
        before = snapshot(connection)
        with nullcontext() if journal.last_entry(connection).action == "note" else summarising_after(connection):
            entry = journal.take_back(connection)
        return Outcome.between(before, snapshot(connection), f"undo {entry}")


def last_action(database: Database) -> str:
    """What `undo` would take back."""
    with database.connection() as connection:
        return str(journal.last_entry(connection))


def parse_ends(text: str) -> tuple[int, int]:
    if not (given := re.fullmatch(r"\s*(-?\d{1,9})\s*(?:-|\.\.|:)\s*(\d{1,9})\s*", text)):
        raise InputError(f"{text!r} is not a range of columns.", hint="Give START-END, such as 12-140 or -20-140.")
    return int(given[1]), int(given[2])


def _edit(database: Database, action: str, arguments: str, *values: Any) -> Outcome:
    from everestdb.curation import drafts, saving  # They bring in numba, which a refusal or an undo does without.
    from everestdb.curation.state import State

    with database.writing() as connection:
        before, state = snapshot(connection), State(connection)
        changes = journal.Journal(connection, action, arguments)
        with summarising_after(connection):
            saving.carry_out(state, getattr(drafts, action)(state, *values), changes)
        return Outcome.between(before, snapshot(connection), str(changes.entry))


def _two(database: Database, first: str, second: str) -> tuple[str, str]:
    with database.held():
        first, second = _editable(database, first), _editable(database, second)
    if first == second:
        raise InputError(f"Give two different families, not {first} twice.")
    return first, second


def _editable(database: Database, key: str) -> str:
    found = database.family(key)
    family = found["family"]
    if found["orphaned"]:
        raise InputError(f"{family} is a note whose family is gone, so there is nothing to edit.")
    if found["alternative"]:
        raise InputError(
            f"{family} is an alternative family, which has no model to edit.",
            hint=f"`everestdb family FILE {family}` shows the families that it overlaps.",
        )
    if found["origin"] == "known":
        raise InputError(
            f"{family} is a known family, whose domains stay as they were given.",
            hint="Change the library or the table and build again, or reject the family.",
        )
    return family
