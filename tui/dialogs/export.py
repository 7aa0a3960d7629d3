"""Choose a format and a file."""

from collections.abc import Sequence
from pathlib import Path

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Input, OptionList

from everestdb.database.queries import Database
from everestdb.errors import InputError
from everestdb.tui.cancellable import Cancellable
from everestdb.tui.dialogs.dialog import Dialog, field
from everestdb.tui.exports import Export


class ExportDialog(Dialog[Path]):
    verb = "Export"

    def __init__(self, database: Database, exports: Sequence[Export]) -> None:
        super().__init__("Export")
        self._database = Cancellable(database)
        self._exports = exports
        self._may_replace: Path | None = None

    def fields(self) -> ComposeResult:
        yield OptionList(*(Text(export.title) for export in self._exports), compact=True)
        yield field("File", Input(self._exports[0].file_name, compact=True))

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        self.query_one(Input).value = self._exports[event.option_index].file_name

    def on_option_list_option_selected(self) -> None:
        self.query_one(Input).focus()

    def on_unmount(self) -> None:
        self._database.cancel()

    def submit(self) -> None:
        export = self._exports[self.query_one(OptionList).highlighted or 0]
        name = self.query_one(Input).value.strip() or export.file_name
        try:
            path = Path(name).expanduser().absolute()
            exists = path.exists()
        except (OSError, RuntimeError) as error:  # A name that is too long, or ~ of an unknown user.
            self.complain(InputError(f"{name} cannot be written: {error}"))
            return
        if exists and path != self._may_replace:
            self._may_replace = path
            self.complain(InputError(f"{name} exists.", "Press Enter again to replace it."))
            return

        def write() -> Path:
            export.write(self._database, path)
            return path

        self.answer_with(write, "Writing…")
