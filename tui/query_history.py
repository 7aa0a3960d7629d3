"""The queries that were run, kept from one visit to the next."""

from pathlib import Path
from urllib.parse import quote, unquote

N_KEPT = 200


class QueryHistory:
    """Newest first, each once. The file has one percent-encoded query a line, so no damage makes it unreadable."""

    def __init__(self, file: Path | None) -> None:
        self._file = file
        self.queries: list[str] = []

    def load(self) -> None:
        if self._file and self._file.exists():
            lines = self._file.read_text(encoding="utf-8", errors="replace").splitlines()
            self.queries = list(dict.fromkeys(map(unquote, reversed(lines))))[:N_KEPT]

    def add(self, query: str) -> None:
        self.queries = list(dict.fromkeys([query, *self.queries]))[:N_KEPT]
        if self._file:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            with self._file.open("a", encoding="utf-8") as file:
                print(quote(query, safe=" ,()*=<>'\";"), file=file)
