"""Give a family a verdict, a name and a note."""

from textual.app import ComposeResult
from textual.widgets import Input

from everestdb.database.queries import VERDICTS, Database, Row
from everestdb.errors import DatabaseError
from everestdb.tui.dialogs.dialog import Dialog, field
from everestdb.tui.widgets.options import Options
from everestdb.tui.widgets.top_bar import is_read_only


class VerdictDialog(Dialog[bool]):
    verb = "Save"

    def __init__(self, database: Database, family: Row) -> None:
        super().__init__(f"{family['family']} {family['label']}")
        self._database, self._family = database, family

    def fields(self) -> ComposeResult:
        verdicts = {"none": "", **{verdict: verdict for verdict in VERDICTS}}
        yield field("Verdict", Options(verdicts, self._family["verdict"] or ""))
        yield field("Name", Input(self._family["name"], id="name", compact=True))
        yield field("Note", Input(self._family["note"], id="note", compact=True, select_on_focus=False))

    def on_mount(self) -> None:
        if is_read_only(self._database.path):
            hint = "To save verdicts, browse a copy in a folder that you can write to."
            self.complain(DatabaseError(f"{self._database.path.name} is read-only.", hint))

    def submit(self) -> None:
        name, note = (self.query_one(f"#{box}", Input).value.strip() for box in ("name", "note"))
        verdict = self.query_one(Options).value

        def save() -> bool:
            self._database.save_note(self._family["family"], name, note, verdict)
            return True

        self.answer_with(save, "Saving… A running SQL query has to end first.")
