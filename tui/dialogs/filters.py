"""Narrow the list of families."""

from dataclasses import replace

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Input, Select

from everestdb.database.queries import VERDICTS, Database, FamilyFilter, Row
from everestdb.errors import InputError
from everestdb.tui.background import in_background
from everestdb.tui.dialogs.dialog import Dialog, field
from everestdb.tui.widgets.options import Options

_SIZE = r"\d{0,9}"
_SHARE = r"0?(\.\d*)?|1(\.0*)?"
# Each answer's `novel` and `examined`. Their first letters choose them, so they differ.
_NOVELTY = {"any": (None, None), "novel": (True, None), "known": (False, None), "unexamined": (None, False)}


def describe(where: FamilyFilter) -> str:
    """The filters that are set, in a few words."""
    parts = [
        where.min_size is not None and f"size ≥ {where.min_size}",
        where.max_size is not None and f"size ≤ {where.max_size}",
        where.min_confidence is not None and f"conf ≥ {where.min_confidence:g}",
        where.source,
        where.novel is not None and ("novel" if where.novel else "known"),
        where.examined is False and "not examined",
        where.verdict,
    ]
    return ", ".join(part for part in parts if part)


class FilterDialog(Dialog[FamilyFilter]):
    verb = "Apply"

    def __init__(self, database: Database, where: FamilyFilter, has_reference: bool) -> None:
        super().__init__("Filter families")
        self._database, self._where, self._has_reference = database, where, has_reference

    def fields(self) -> ComposeResult:
        for title, name, pattern, hint in (
            ("At least", "min_size", _SIZE, "domains"),
            ("At most", "max_size", _SIZE, "domains"),
            ("Confidence", "min_confidence", _SHARE, "at least, from 0 to 1"),
        ):
            value = getattr(self._where, name)
            yield field(
                title, Input("" if value is None else str(value), hint, restrict=pattern, id=name, compact=True)
            )
        source = self._where.source
        sources = Select(
            [(Text(source), source)] if source else [], prompt="any", value=source or Select.NULL, compact=True
        )
        yield field("Source", sources)
        novelty = Options(_NOVELTY, (self._where.novel, self._where.examined), id="novel")
        novelty.disabled = not self._has_reference
        yield field("Reference", novelty)
        verdicts = {"whichever": None, **{verdict: verdict for verdict in VERDICTS}}
        yield field("Verdict", Options(verdicts, self._where.verdict, id="verdict"))

    def on_mount(self) -> None:
        in_background(self, lambda: self._database.rows("sources"), self._offer_sources, self.complain)

    def _offer_sources(self, sources: list[Row]) -> None:
        select = self.query_one(Select)
        select.set_options((Text(row["source"]), row["source"]) for row in sources)
        select.value = self._where.source or Select.NULL

    def submit(self) -> None:
        min_size, max_size, confidence = (box.value for box in self.query(Input))
        if min_size and max_size and int(min_size) > int(max_size):
            self.complain(InputError(f"No family has at least {min_size} domains and at most {max_size}."))
            return
        novel, examined = self.query_one("#novel", Options).value
        self.dismiss(
            replace(
                self._where,
                min_size=int(min_size) if min_size else None,
                max_size=int(max_size) if max_size else None,
                min_confidence=float(f"0{confidence}") if confidence else None,
                source=self.query_one(Select).selection,
                novel=novel,
                examined=examined,
                verdict=self.query_one("#verdict", Options).value,
            )
        )
