"""What a build or an add ends with."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from everestdb.database import store
from everestdb.inputs.names import plain

FEW_FAMILIES = 10
MAX_MOVES_LISTED = 20


class NoteMove(NamedTuple):
    name: str | None
    earlier_family: str
    family: str
    orphaned: bool

    def __str__(self) -> str:
        which = f"{self.name} ({self.earlier_family})" if self.name else self.earlier_family
        return (
            f"{which} has no family now, and is kept as {self.family}"
            if self.orphaned
            else f"{which} moved to {self.family}"
        )


@dataclass(frozen=True)
class Summary:
    path: Path
    n_proteins: int
    n_added: int  # By this run: all of them for a build.
    n_sequences: int
    n_sources: int
    n_families: int
    n_known_families: int  # Of those, the ones that the build started from.
    n_domains: int
    residue_coverage: float
    issues: list[tuple[str, str, int]]  # This run's rows of input_issues: issue, action and count.
    notes: list[NoteMove]  # Where this run left each of the user's notes.

    @property
    def about_notes(self) -> list[str]:
        """A line of counts, then one for each note that moved or has no family. Empty without notes."""
        if not self.notes:
            return []
        orphaned = [note for note in self.notes if note.orphaned]
        moved = [note for note in self.notes if not note.orphaned and note.family != note.earlier_family]
        n_stayed, changed = len(self.notes) - len(moved) - len(orphaned), orphaned + moved
        lines = [f"Notes: {n_stayed:,} stayed, {len(moved):,} moved with their members, {len(orphaned):,} orphaned."]
        lines += [f"  {plain(str(note))}" for note in changed[:MAX_MOVES_LISTED]]
        return lines + ["  The table note_moves lists all."] * (len(changed) > MAX_MOVES_LISTED)

    @property
    def why_few_families(self) -> str | None:
        if self.n_families >= FEW_FAMILIES or (self.residue_coverage > 0.5 and self.n_sequences > FEW_FAMILIES):
            return None
        if self.n_proteins == 1:
            reason = "there is only one protein"
        elif self.n_sequences == 1:
            reason = f"all {self.n_proteins:,} proteins are copies of one sequence"
        else:
            amount = "few" if self.n_families else "too few"
            reason = f"{amount} of the {self.n_sequences:,} distinct sequences have homologues among the others"
        return (
            f"A family is a stretch that recurs in different sequences, and {reason}. "
            "A whole proteome, or several, gives more families."
        )


def summarise_run(path: Path, release: int | None) -> Summary:
    """`release` is the one that the run made, if it made one."""
    with store.connect(path) as connection:
        [counts] = connection.execute(store.sql_text("pipeline/summary"), {"release": release}).fetchall()
        issues = connection.execute(store.sql_text("pipeline/issue_counts"), {"release": release}).fetchall()
        moves = connection.execute(store.sql_text("pipeline/note_moves"), {"release": release}).fetchall()
    return Summary(path, *counts, issues=issues, notes=[NoteMove(*move) for move in moves])  # type: ignore[misc]
