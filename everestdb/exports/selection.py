"""Which families and proteins an export is about, and their rows."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count, groupby
from operator import itemgetter
from typing import TYPE_CHECKING

from everestdb.database.alignment import aligned
from everestdb.database.queries import Database, Row
from everestdb.exports.drawing.looks import Looks
from everestdb.exports.text import domain_name

if TYPE_CHECKING:
    import polars as pl

_RENAMED_IN_TREES = re.compile(r"[^A-Za-z0-9_./|-]")  # IQ-TREE turns these into underscores.
_UNSAFE_IN_PATHS = re.compile(r"^[.-]|[^A-Za-z0-9_.-]|(?<=.{100}).+")


def by_family(rows: Iterable[Row]) -> dict[str, list[Row]]:
    """The rows must be in order of family."""
    return {family: list(group) for family, group in groupby(rows, itemgetter("family"))}


@dataclass(frozen=True)
class Selection:
    """What to write. `families` and `proteins` hold exact ids and names, or None for all."""

    database: Database
    families: list[str] | None
    proteins: list[str] | None
    hidden: list[str]  # Rejected, or without the verdict or confidence: not even drawn beside the chosen ones.
    orphans: list[Row]  # The chosen notes whose family is gone.
    verdict: str | None
    min_confidence: float | None
    is_narrowed: bool  # Whether the user chose families. Merely leaving out the rejected ones drops no protein.
    resolved: bool
    presence: bool
    by_domain: bool
    near_misses: bool

    @cached_property
    def looks(self) -> Looks:
        return Looks(self.database)

    def among(self, rows: list[Row]) -> list[Row]:
        """Those of the rows whose `family` is chosen."""
        chosen = set(self.families or ())
        return [row for row in rows if self.families is None or row["family"] in chosen]

    def domains(self, with_residues: bool = False) -> "pl.DataFrame":
        """The chosen domains in order of protein, with their family's names and notes and their protein's length."""
        domains = self.database.frame(
            "export_domains",
            families=self.families,
            proteins=self.proteins,
            resolved=self.resolved,
            with_residues=with_residues,
        )
        return domains if with_residues else domains.drop("residues", "cigar")

    def alignments(self) -> Iterator[list[Row]]:
        """Each family's chosen domains, best first, with `aligned` as in A3M. Those on homologues are `outside`."""
        domains, homologues = self.domains(with_residues=True), self.homologues()
        ordered = domains.sort("family", "bit_score", descending=[False, True], maintain_order=True)
        for family, own in groupby(ordered.iter_rows(named=True), itemgetter("family")):
            yield [
                member | {"aligned": aligned(member["residues"], member["cigar"]), "outside": outside}
                for outside, members in ((False, own), (True, homologues.get(family, [])))
                for member in members
            ]

    def homologues(self) -> dict[str, list[Row]]:
        """The chosen families' domains on outside homologues. Choosing proteins leaves these out."""
        return {} if self.proteins else by_family(self.database.rows("export_homologues", families=self.families))

    def architectures(self, with_residues: bool = False) -> list[Row]:
        """The chosen proteins, each with its `resolved` domains and its `regions`."""
        families = self.families if self.is_narrowed else None
        choice = {"families": families, "proteins": self.proteins, "hidden": self.hidden}
        return self.database.rows("export_proteins", **choice, with_residues=with_residues)

    def gene_neighbours(self) -> dict[str, list[Row]]:
        """The rows of `family_neighbours` for each chosen family that has any, the most widespread first."""
        hidden = set(self.hidden)
        rows = self.among(self.database.rows("gene_neighbours", family=None))
        return by_family(row for row in rows if row["neighbour"] not in hidden)

    def leaf(self, domain: Row) -> str:
        """A domain's name in a tree. It is unique, and the same whatever is chosen."""
        return domain_name(domain | {"protein": self._renamed[domain["protein"]]})

    def file_name(self, family: str) -> str:
        """For a family's own files, without folder and ending. A known family's id may be any text."""
        return self._file_names[family]

    @cached_property
    def _renamed(self) -> dict[str, str]:
        return _plain_names([row["protein"] for row in self.database.rows("protein_names")], _RENAMED_IN_TREES, str)

    @cached_property
    def _file_names(self) -> dict[str, str]:
        # Some disks do not tell upper from lower case.
        return _plain_names(
            sorted(row["family"] for row in self.database.rows("family_names")), _UNSAFE_IN_PATHS, str.lower
        )


def _plain_names(names: list[str], unwanted: re.Pattern[str], compared: Callable[[str], str]) -> dict[str, str]:
    """Each name with _ for what is unwanted, and a number where it would meet another. Plain names choose first."""
    taken, renamed = set(), {}
    for name in sorted(names, key=lambda name: bool(unwanted.search(name))):
        plain = unwanted.sub("_", name)
        forms = (plain if number == 1 else f"{plain}_{number}" for number in count(1))
        renamed[name] = next(form for form in forms if compared(form) not in taken)
        taken.add(compared(renamed[name]))
    return renamed
