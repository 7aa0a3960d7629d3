"""The one query layer behind the command line, the Python API and the terminal browser.

Rows are dictionaries, so that quick commands import no more than DuckDB. A span is a row with `seq_start`,
`seq_end` and usually `family`.
"""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from everestdb.database import store
from everestdb.database.alignment import aligned
from everestdb.errors import InputError

if TYPE_CHECKING:
    import polars as pl

Row = dict[str, Any]

VERDICTS = ("accepted", "doubtful", "rejected")
NOVELTY_RULE = (  # Of sql/stages/summary_novelty.sql.
    "A family was called novel when, on the proteins that the reference covers, it had two or more domains, under a "
    "tenth of them overlapped known domains by half, and under a quarter of their residues lay in known domains, "
    "unless its profile matched a known family's with an E-value of at most 0.001 over half of the shorter."
)
SORT_COLUMNS = (
    *("family", "label", "n_domains", "n_proteins", "n_genes", "n_sequences", "n_sources", "median_length"),
    *("confidence", "flags"),
    *("reference_family", "reference_name", "reference_score", "known_share", "novel", "name", "note", "verdict"),
    *("known_name", "known_coverage", "n_examined"),
)


@dataclass(frozen=True)
class FamilyFilter:
    """Which families to list. None lets all through."""

    search: str | None = None  # In the id, label, name, note, flags, reference match or a member's header.
    min_size: int | None = None
    max_size: int | None = None
    min_confidence: float | None = None
    source: str | None = None
    novel: bool | None = None
    verdict: str | None = None
    examined: bool | None = None  # Whether the reference says enough to call it novel or known.


ALL_FAMILIES = FamilyFilter()


class Database:
    """A finished database. Threads may share it.

    A reader locks out `add` and `annotate`, so the file is open only during a call. Opening takes longer than most
    queries: put several calls inside one `with database.held():` to pay once.
    """

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self._n_readers = 0
        self._idle: list[store.Connection] = []
        self._turn = threading.Condition()

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keep the file open from one call to the next."""
        with self._turn:
            self._n_readers += 1
        try:
            yield
        finally:
            with self._turn:
                self._n_readers -= 1
                while self._idle and not self._n_readers:
                    self._idle.pop().close()
                self._turn.notify_all()

    @contextmanager
    def connection(self, reusable: bool = False) -> Iterator[store.Connection]:
        """A read-only connection of the caller's own. Another thread may `interrupt()` it.

        A caller that leaves nothing behind in it says `reusable`: it then serves others while the file is held.
        """
        with self.held():
            with self._turn:
                connection = self._idle.pop() if self._idle else store.connect(self.path)
            is_clean = False
            try:
                with store.explaining_damage(self.path):
                    yield connection
                is_clean = reusable
            finally:
                with self._turn:
                    if is_clean:
                        self._idle.append(connection)
                    else:
                        connection.close()

    @contextmanager
    def writing(self) -> Iterator[store.Connection]:
        """One transaction. It waits for this object's readers: a process cannot read and write one file at once."""
        with self._turn:
            self._turn.wait_for(lambda: self._n_readers == 0)
            with store.writing(self.path) as connection:
                yield connection

    def rows(self, query: str, **values: object) -> list[Row]:
        """The result of sql/queries/QUERY.sql."""
        with self.connection(reusable=True) as connection:
            return store.dicts(connection.sql(store.sql_text(f"queries/{query}"), params=values))

    def frame(self, query: str, **values: object) -> "pl.DataFrame":
        """The result of sql/queries/QUERY.sql, in Polars."""
        with self.connection(reusable=True) as connection:
            return connection.sql(store.sql_text(f"queries/{query}"), params=values).pl()

    def totals(self) -> Row:
        """The columns of the `totals` table, `n_novel_families` and `n_unexamined_families`."""
        return self.rows("totals")[0]

    def require_reference(self) -> None:
        if not self.totals()["n_reference_domains"]:
            raise InputError(
                f"{self.path} has no known domains to compare with.",
                hint="Attach some with: everestdb annotate FILE --reference TABLE",
            )

    def check_filter(self, where: FamilyFilter) -> None:
        """Raise where an empty list of families would mislead: no reference, or a misspelt source."""
        if where.novel is not None or where.examined is not None:
            self.require_reference()
        if where.source is not None and where.source not in (
            sources := [row["source"] for row in self.rows("sources")]
        ):
            raise InputError(f"{self.path} has no source {where.source!r}.", hint=f"Try: {', '.join(sources[:10])}")

    def families(
        self,
        where: FamilyFilter = ALL_FAMILIES,
        sort: str = "n_domains",
        descending: bool = True,
        limit: int | None = None,
        offset: int = 0,
    ) -> list[Row]:
        """A page of the `families` view without its consensus. `n_matching` counts the rows of all pages."""
        if sort not in SORT_COLUMNS:
            raise InputError(f"Families cannot be sorted by {sort!r}.", hint=f"Use one of: {', '.join(SORT_COLUMNS)}.")
        with self.connection(reusable=True) as connection:
            matching = connection.sql(store.sql_text("queries/families"), params=asdict(where))
            ordered = matching.select("*, count(*) OVER () AS n_matching").order(
                f"{sort} {'DESC' if descending else 'ASC'} NULLS LAST, family"
            )
            return store.dicts(ordered if limit is None else ordered.limit(limit, offset))

    def family(self, key: str) -> Row:
        """The family with this id or user's name, or that best matches this reference accession or name.

        PROTEIN/RESIDUE or PROTEIN/START-END is the family there, whatever id a build has given it.
        The row has the columns of `families` and `alternative`, which is true for one of `alternative_families`.
        Those have no consensus, alignment, origin or scores. Nor has one of `orphaned_notes`, for which `orphaned` is
        true as well, and which has only its members.
        """
        with self.held():
            if found := self.rows("family", key=key):
                return found[0]
            if found := self.rows("family_overlapping", key=key):
                return self.family(found[0]["family"])
            if place := re.fullmatch(r"(.+)/(\d{1,9})(?:-(\d{1,9}))?", key):
                return self.family(self._family_at(place[1], int(place[2]), int(place[3] or place[2])))
            history = self.history(key)
        if history:
            successor = history[-1]["other_family"]
            fate = f"merged into {successor}" if history[-1]["event"] == "merged_into" else "retired"
            when = f"by `{detail}`" if (detail := history[-1]["detail"]) else f"in release {history[-1]['release']}"
            raise InputError(f"{key} was {fate} {when}.")
        raise InputError(
            f"{self.path} has no family {key!r}.", hint="`everestdb families FILE --search TEXT` finds ids."
        )

    def _family_at(self, protein: str, start: int, end: int) -> str:
        """A domain with exactly these ends comes first, and then the one of the architecture that overlaps most."""
        found = self.protein(protein)
        exact = [span for span in found["domains"] if (span["seq_start"], span["seq_end"]) == (start, end)]
        near = [span for span in exact + found["resolved"] if span["seq_start"] <= end and start <= span["seq_end"]]
        if not near:
            raise InputError(f"{protein} has no domain there.", hint="`everestdb protein` shows where it has.")
        return str(max(near, key=lambda span: min(end, span["seq_end"]) - max(start, span["seq_start"]))["family"])

    def members(self, family: str, limit: int | None = None, offset: int = 0) -> list[Row]:
        """A page of a family's domains, best first. `resolved` and `known` list the spans on the same protein."""
        page = {"family": family, "limit": limit, "offset": offset}
        return self.rows("members", **page) or self.rows("orphan_members", **page)

    def alignment(self, family: str, limit: int | None = None, offset: int = 0) -> list[Row]:
        """A page of members, in the same order. `aligned` is the domain against the consensus, as in A3M."""
        page = self.rows("alignment", family=family, limit=limit, offset=offset)
        return [row | {"aligned": aligned(row["residues"], row["cigar"])} for row in page]

    def architectures(self, family: str, limit: int | None = None) -> list[Row]:
        """The architectures of a family's proteins, commonest first, each with one protein's `resolved` spans."""
        return self.rows("family_architectures", family=family, limit=limit)

    def links(self, family: str) -> list[Row]:
        """The family's rows of `family_links`, with the other family's label and size."""
        return self.rows("links", family=family)

    def origin(self, family: str) -> Row | None:
        """The release, round and cluster that a family came from, and its voting models."""
        return next(iter(self.rows("family_origin", family=family)), None)

    def history(self, family: str) -> list[Row]:
        return self.rows("family_history", family=family)

    def protein(self, name: str) -> Row:
        """A row of `proteins`, with spans: `domains`, `resolved`, `regions`, `alternatives`, `known` and `repeats`."""
        with self.held():
            found = self.rows("protein", name=name)
            if not found:
                raise InputError(
                    f"{self.path} has no protein {name!r}.",
                    hint="A name is the first word of a header, in the same case.",
                )
            if len(found) > 1:
                examples = ", ".join(row["protein"] for row in found[:5]) + (", ..." if found[5:] else "")
                raise InputError(f"{name!r} could mean several proteins.", hint=f"Use one of: {examples}")
            [protein] = found
            domains = self.rows("protein_domains", sequence_id=protein["sequence_id"])
            resolved = [
                domain | {"seq_start": domain["resolved_start"], "seq_end": domain["resolved_end"]}
                for domain in domains
                if domain["resolved_start"] is not None
            ]
            return protein | {
                "domains": domains,
                "resolved": sorted(resolved, key=lambda span: span["seq_start"]),
                "regions": self.rows("protein_regions", sequence_id=protein["sequence_id"]),
                "alternatives": self.rows("protein_alternatives", sequence_id=protein["sequence_id"]),
                "known": self.rows("protein_known", source=protein["source"], header_name=protein["header_name"]),
                "repeats": self.rows("protein_repeats", sequence_id=protein["sequence_id"]),
            }

    def save_note(
        self, family: str, name: str | None = None, note: str | None = None, verdict: str | None = None
    ) -> None:
        """Store the user's words about a family. None keeps what is there, and an empty string removes it."""
        import polars as pl  # Slow to import, and reading does without it.

        from everestdb.database.journal import Journal

        if verdict and verdict not in VERDICTS:
            raise InputError(f"{verdict!r} is not a verdict.", hint=f"Use one of: {', '.join(VERDICTS)}.")
        saved = self.family(family)
        name = name and name.strip()
        if name and re.fullmatch(r"E[VAN]\d{6,}", name.upper()) and name.upper() != saved["family"]:
            raise InputError(f"{name!r} would be taken for another family's id.", hint="Choose another name.")
        given = {"name": name, "note": note, "verdict": verdict}
        values = {field: saved[field] if text is None else text or None for field, text in given.items()}
        family, is_empty = saved["family"], not any(values.values())
        with self.writing() as connection:
            namesakes = connection.execute(store.sql_text("queries/name_owner"), {"name": name, "family": family})
            for (other,) in namesakes.fetchall():
                raise InputError(
                    f"{other} is already called {name!r}.", hint="Choose another name, or rename that one."
                )
            journal, rows = Journal(connection, "note", family), [] if is_empty else [values | {"family": family}]
            journal.replace("family_notes", "family", [family], pl.DataFrame(rows))
            if is_empty:
                journal.replace("note_members", "family", [family], pl.DataFrame())
