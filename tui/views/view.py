"""What the views of a family share."""

from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

from rich.text import Text

from everestdb.database.browsing import Spread
from everestdb.database.queries import Database, Row
from everestdb.exports.drawing.regions import marks
from everestdb.tui.background import in_background
from everestdb.tui.drawing.tracks import key
from everestdb.tui.looks import looks_of
from everestdb.tui.widgets.rows import Rows


class FamilyFacts(NamedTuple):
    family: Row
    spread: Spread


class View(Rows):
    """`fetch` runs in a thread, and `fill` shows what it returned."""

    key: ClassVar[str]
    marks: Sequence[Text] = ()
    _facts: FamilyFacts | None = None

    def __init__(self, database: Database) -> None:
        super().__init__()
        self.database = database

    def load(self, facts: FamilyFacts) -> None:
        """Fetch once for each time that the page was loaded."""
        if facts is not self._facts:
            self._facts = facts
            self.family, self.spread = facts
            self.family_id: str = self.family["family"]
            in_background(self, self.fetch, self.fill)

    def explain_marks(self, proteins: list[Row]) -> None:
        """Put a key to these proteins' diagrams in `marks`, for lines above the heading, if they need one."""
        domains = [span for row in proteins for span in row["resolved"]]
        line = key(domains, [span for row in proteins for span in marks(row)], looks_of(self))
        self.marks = list(line.wrap(self.app.console, self.app.size.width - 2)) if line else []
        self.heading_height = 1 + len(self.marks)

    def fetch(self) -> Any:
        raise NotImplementedError

    def fill(self, fetched: Any) -> None:
        self.show(fetched, cursor=self.cursor)
