"""What an action changed, for the user to judge it by."""

from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from everestdb.database import store

MAX_LISTED = 12


class Snapshot(NamedTuple):
    families: pl.DataFrame
    domains: pl.DataFrame
    notes: pl.DataFrame


def snapshot(connection: store.Connection) -> Snapshot:
    return Snapshot(*(store.frame(connection, f"curation/snapshot_{part}") for part in Snapshot._fields))


@dataclass(frozen=True)
class Outcome:
    """`families` has a row for each family whose model or size changed, those with a new model first.

    Its columns are family, n_columns, n_domains, earlier_columns and earlier_domains, null where it did not exist.
    """

    action: str
    families: pl.DataFrame
    n_proteins: int  # Whose domains changed.
    n_lost: int  # Earlier domains whose middle is now in no domain.
    notes: list[str]  # A sentence for each note that moved or was orphaned.

    @classmethod
    def between(cls, before: Snapshot, after: Snapshot, action: str) -> "Outcome":
        earlier = before.families.rename(
            {"n_columns": "earlier_columns", "n_domains": "earlier_domains", "model": "earlier_model"}
        )
        is_same_model = pl.col("model").eq_missing(pl.col("earlier_model"))
        families = (
            after.families.join(earlier, "family", "full", coalesce=True)
            .filter(~is_same_model | (pl.col("n_domains") != pl.col("earlier_domains")))
            .sort(is_same_model, pl.col("model").is_null(), "family")
            .drop("model", "earlier_model")
        )
        both = pl.concat([before.domains, after.domains])
        n_proteins = both.filter(both.is_unique())["protein"].n_unique()
        removed = before.domains.join(after.domains, before.domains.columns, "anti")
        held = removed.join(after.domains, "protein").filter(
            ((pl.col("seq_start") + pl.col("seq_end")) // 2).is_between("seq_start_right", "seq_end_right")
        )
        n_lost = len(removed.join(held, removed.columns, "anti"))
        return cls(action, families, n_proteins, n_lost, _note_changes(before.notes, after.notes))

    @property
    def created(self) -> list[str]:
        """The ids that did not exist before, such as that of a cut's second part."""
        return self.families.filter(pl.col("earlier_domains").is_null())["family"].to_list()

    @property
    def lines(self) -> list[str]:
        lines = [_described(*row) for row in self.families.head(MAX_LISTED).iter_rows()]
        if len(self.families) > MAX_LISTED:
            lines.append(f"Other families that changed in size: {len(self.families) - MAX_LISTED:,}.")
        if self.n_proteins:
            lines.append(f"Proteins redrawn: {self.n_proteins:,}. Domains lost to every family: {self.n_lost:,}.")
        return lines + self.notes

    def __repr__(self) -> str:
        return "\n".join([self.action, *self.lines])


def _described(
    family: str, n_columns: int | None, n_domains: int | None, earlier_columns: int | None, earlier_domains: int | None
) -> str:
    if n_domains is None:
        return f"{family}  gone, had {earlier_domains:,} domains"

    def count(now: int | None, earlier: int | None, what: str) -> str:
        return f"{now:,} {what}" + (f" (was {earlier:,})" if earlier not in (None, now) else "")

    sizes = f"{count(n_columns, earlier_columns, 'columns')}, {count(n_domains, earlier_domains, 'domains')}"
    return f"{family}  {'new, ' if earlier_domains is None else ''}{sizes}"


def _note_changes(before: pl.DataFrame, after: pl.DataFrame) -> list[str]:
    new = after.join(before, ["family", "orphaned"], "anti")
    left = before.join(after, "family", "anti")
    moves = left.join(new, ["name", "note", "verdict"], nulls_equal=True).select("family", "family_right")
    return [
        *(f"The note on {earlier} moved to {family}." for earlier, family in moves.iter_rows()),
        *(f"The note on {family} is kept as an orphaned note." for family in new.filter("orphaned")["family"]),
    ]
