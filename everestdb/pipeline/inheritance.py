"""What a new database takes over from the one that it replaces: notes, known domains and the ids that are used up."""

import itertools
import re
from pathlib import Path

import polars as pl

from everestdb.database import store
from everestdb.events import Listener, Notice
from everestdb.inputs.names import plain
from everestdb.known.reference import summarise_again

ORPHAN_PREFIX = "EN"


def inherit(connection: store.Connection, previous: Path, release: int, listener: Listener) -> None:
    """Call it after the last stage of a build (release 1) or an add. `previous` need not exist."""
    if not store.is_database(previous):
        return
    with store.connect(previous) as before:
        connection.begin()
        if release == 1:
            _keep_reference(connection, before, listener)
        else:
            _retire_alternatives(connection, before, release)
            connection.execute("DELETE FROM undo_records")  # The rows that they would restore are out of date.
        _keep_notes(connection, before, release)
        connection.commit()


def warn_of_lost_edits(previous: Path, listener: Listener) -> None:
    """Call it before a rebuild, while the user can still stop it. An edit is of a model, and those are made anew."""
    if store.is_database(previous):
        with store.connect(previous) as before:
            edits = [plain(edit) for edit in store.frame(before, "queries/edits")["command"]]
        if edits:
            listener(
                Notice(f"A rebuild keeps your notes but not your edits, which add would keep: {'; '.join(edits)}.")
            )


def _keep_reference(connection: store.Connection, before: store.Connection, listener: Listener) -> None:
    earlier = store.frame(before, "pipeline/earlier_reference")
    if earlier.is_empty() or connection.execute("FROM reference_domains LIMIT 1").fetchall():
        return
    domains = store.frame(connection, "pipeline/inherited_reference", earlier=earlier)
    if domains.is_empty():
        listener(Notice("None of the known domains of the earlier database is on these proteins."))
        return
    sequences = connection.sql("SELECT sequence_id, md5(residues) AS md5 FROM sequences ORDER BY 1").pl()
    examined = before.sql("SELECT md5(sequence) AS md5 FROM proteins SEMI JOIN examined_proteins USING (protein)").pl()
    store.replace_rows(connection, "reference_domains", domains)
    store.replace_rows(connection, "unexamined_sequences", sequences.join(examined, "md5", "anti").drop("md5"))
    store.replace_rows(connection, "annotation_file", store.frame(before, "queries/reference_files"))
    store.replace_rows(connection, "libraries", before.sql("SELECT * REPLACE (false AS is_drawn) FROM libraries").pl())
    summarise_again(connection)
    listener(Notice(f"Kept the earlier database's reference: {len(domains):,} known domains."))
    if before.execute("FROM relative_records LIMIT 1").fetchall():
        listener(
            Notice("To tell far branches of the library's families from novel ones, run annotate --library again.")
        )


def _retire_alternatives(connection: store.Connection, before: store.Connection, release: int) -> None:
    """The history keeps their ids from being used again."""
    query = "SELECT DISTINCT family FROM alternative_records"
    connection.execute("DELETE FROM family_history WHERE release = ? AND family LIKE 'EA%'", [release])
    for (family,) in sorted(set(before.execute(query).fetchall()) - set(connection.execute(query).fetchall())):
        row = [release, family, "retired"]
        connection.execute("INSERT INTO family_history (release, family, event) VALUES (?, ?, ?)", row)


def _keep_notes(connection: store.Connection, before: store.Connection, release: int) -> None:
    notes = before.sql("FROM family_notes WHERE coalesce(name, note, verdict) IS NOT NULL ORDER BY family").pl()
    members = store.frame(before, "pipeline/noted_members")
    heirs = store.frame(connection, "pipeline/note_heirs", noted=members).rows() if len(members) else []
    living = {family for (family,) in connection.execute("SELECT family FROM family_summaries").fetchall()}
    used = before.sql("SELECT family FROM family_notes UNION SELECT earlier_family FROM note_moves").pl()["family"]
    last_orphan = max((int(family[2:]) for family in used if _is_orphan(family)), default=0)
    homes = _homes(notes["family"].to_list(), heirs, living, release > 1, last_orphan)

    home = pl.col("family").replace(homes)
    is_orphaned = ~home.is_in(living)
    store.replace_rows(connection, "family_notes", notes.with_columns(home))
    store.replace_rows(
        connection, "note_members", members.join(notes, "family", "semi").filter(is_orphaned).with_columns(home)
    )
    moves = notes.select(home, "name", release=release, earlier_family="family", orphaned=is_orphaned)
    earlier_moves = before.sql("FROM note_moves WHERE release < ?", params=[release]).pl()
    store.replace_rows(connection, "note_moves", pl.concat([earlier_moves, moves], how="diagonal_relaxed"))


def _is_orphan(family: str) -> bool:
    """A known family may have any name."""
    return bool(re.fullmatch(rf"{ORPHAN_PREFIX}\d{{6,}}", family))


def _homes(
    noted: list[str], heirs: list[tuple[str, str]], living: set[str], ids_last: bool, last_orphan: int
) -> dict[str, str]:
    """The new id of each note. No two get the same, because one family has one name and one verdict.

    `heirs` pairs notes with the families that have their members, closest fit first. `ids_last` through an add,
    but a rebuild numbers its families afresh.
    """
    if ids_last:
        staying = [(family, heir) for family, heir in heirs if family == heir]
        heirs = [*staying, *heirs, *((family, family) for family in noted if family in living)]
    homes: dict[str, str] = {}
    homeless, taken = set(noted), set()
    for family, heir in heirs:
        if family in homeless and heir not in taken:
            homeless.remove(family)
            homes[family] = heir
            taken.add(heir)
    numbers = itertools.count(last_orphan + 1)
    for family in sorted(homeless):
        is_free = _is_orphan(family) or (ids_last and family not in living)
        homes[family] = family if is_free else f"{ORPHAN_PREFIX}{next(numbers):06}"
    return homes
