"""What a build or an add ends with."""

from dataclasses import dataclass
from pathlib import Path

from everestdb.database import store

FEW_FAMILIES = 10


@dataclass(frozen=True)
class Summary:
    path: Path
    n_proteins: int
    n_added: int  # By this run: all of them for a build.
    n_sequences: int
    n_sources: int
    n_families: int
    n_domains: int
    residue_coverage: float
    issues: list[tuple[str, str, int]]  # This run's rows of input_issues: issue, action and count.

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
    return Summary(path, *counts, issues=issues)  # type: ignore[misc]
