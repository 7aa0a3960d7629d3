"""A way to stop work that is deep inside DuckDB."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from everestdb.database import store
from everestdb.database.queries import Database

_POLL_SECONDS = 0.05


class Cancellable(Database):
    """Reads through another Database. After `cancel`, its queries are interrupted."""

    def __init__(self, database: Database) -> None:
        super().__init__(database.path)
        self._database = database
        self.cancelled = False

    def cancel(self) -> None:
        self.cancelled = True

    @contextmanager
    def connection(self, *options: bool, **named: bool) -> Iterator[store.Connection]:
        finished = threading.Event()

        def watch() -> None:
            # Again and again, because DuckDB forgets an interrupt that comes before or between statements.
            while not finished.wait(_POLL_SECONDS):
                if self.cancelled:
                    connection.interrupt()

        with self._database.connection(*options, **named) as connection:
            watcher = threading.Thread(target=watch)
            watcher.start()
            try:
                yield connection
            finally:
                finished.set()
                watcher.join()
