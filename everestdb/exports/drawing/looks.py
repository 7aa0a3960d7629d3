"""How a family is named and coloured, in the terminal and in every picture."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from everestdb.database.browsing import LOW_CONFIDENCE
from everestdb.database.facts import given_name
from everestdb.database.queries import Database, Row
from everestdb.exports.drawing.colours import family_colour, family_colours
from everestdb.exports.text import one_line

_FEWEST_LETTERS = 3  # Less of a name says nothing.


def n_cells(text: str) -> int:
    """How wide the text is in a terminal."""
    return sum(
        0 if unicodedata.combining(letter) else 1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text
    )


@dataclass(frozen=True)
class Look:
    family: str
    name: str  # The user's name, else the known name, else the id.
    label: str
    novel: bool
    colour: str
    disordered: bool = False  # A conserved motif without a fold, which must not pass for a domain.

    @property
    def ink(self) -> str:
        """The colour of text on `colour`."""
        return "#ffffff" if self.novel else "#000000"

    @property
    def name_and_id(self) -> str:
        return self.family if self.name == self.family else f"{self.name} ({self.family})"

    def within(self, room: float, width_of: Callable[[str], float] = n_cells) -> str:
        """As much of the name as fits. An id shrinks from EV000042 to EV42 and 42."""
        forms: Iterable[str]
        if id := re.fullmatch(r"(E[VAN])0*(\d+)", self.name):
            forms = [self.name, id[1] + id[2], id[2]]
        else:
            forms = _ever_shorter(self.name, int(room))
        return next((form for form in forms if width_of(form) <= room), "")


def _ever_shorter(name: str, most: int) -> Iterator[str]:
    """An ending such as _C or _2 stays as long as it can, since it is all that tells many known families apart."""
    yield name
    for ending in (*re.findall(r"_\w{1,2}$", name), ""):
        for n in range(min(len(name) - len(ending) - 1, most), _FEWEST_LETTERS - 1, -1):
            yield f"{name[:n].rstrip()}…{ending}"


class Looks:
    """`looks[id]` for the families of a database, as they were when this was made."""

    def __init__(self, database: Database | None = None) -> None:
        self._rows = {row["family"]: row for row in database.rows("family_names")} if database else {}
        near = database.rows("adjacent_families") if database else []
        self._novel = {family for family, row in self._rows.items() if row["novel"]}
        self._colours = family_colours(((row["family"], row["adjacent"], row["nearby"]) for row in near), self._novel)
        self._made: dict[str, Look] = {}

    def __getitem__(self, family: str) -> Look:
        if family not in self._made:
            row, novel = self._rows.get(family, {}), family in self._novel
            colour = self._colours.get(family) or family_colour(family, novel)
            name, label = one_line(given_name(row)) or family, one_line(row.get("label", ""))
            self._made[family] = Look(family, name, label, novel, colour, row.get("disordered", False))
        return self._made[family]


def is_doubtful(domain: Row) -> bool:
    """Whether a domain is more likely wrong than right. Older databases do not say."""
    return domain.get("confidence") is not None and domain["confidence"] < LOW_CONFIDENCE
