"""Open a family or a protein by name."""

from textual.app import ComposeResult
from textual.widgets import Input

from everestdb.database.queries import Database
from everestdb.errors import InputError
from everestdb.tui.dialogs.dialog import Dialog
from everestdb.tui.links import Link


def find(database: Database, name: str) -> Link:
    """A family if the name can mean one, or else a protein."""
    with database.held():
        try:
            return Link("family", database.family(name)["family"])
        except InputError as no_family:
            try:
                return Link("protein", database.protein(name)["protein"])
            except InputError as no_protein:
                raise InputError(f"{no_family} {no_protein}", no_protein.hint) from None


class GoTo(Dialog[Link]):
    verb = "Open"

    def __init__(self, database: Database) -> None:
        super().__init__("Go to")
        self._database = database

    def fields(self) -> ComposeResult:
        yield Input(placeholder="family id or name, reference accession, or protein", compact=True)

    def submit(self) -> None:
        if name := self.query_one(Input).value.strip():
            self.answer_with(lambda: find(self._database, name), "Looking…")
