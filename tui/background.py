"""Database work runs in a thread, so that no key waits for it."""

import asyncio
from collections.abc import Callable
from typing import Any, TypeVar, cast

from textual.dom import DOMNode
from textual.message import Message

from everestdb.database import store
from everestdb.errors import DatabaseError, EverestError

Result = TypeVar("Result")


class Failed(Message):
    """Work that a page needed could not be done."""

    def __init__(self, error: EverestError) -> None:
        super().__init__()
        self.error = error


def in_background(
    owner: DOMNode,
    work: Callable[[], Result],
    then: Callable[[Result], object],
    otherwise: Callable[[EverestError], object] | None = None,
    group: str = "load",
) -> None:
    """Call `then` with the result, unless the owner has gone or started newer work in the same group."""

    async def run() -> None:
        try:
            result = await asyncio.to_thread(work)
        except EverestError as error:
            fail(error)
        except (store.Error, OSError) as error:
            fail(DatabaseError(str(error)))
        else:
            then(result)

    def fail(error: EverestError) -> None:
        if otherwise:
            otherwise(error)
        else:
            owner.post_message(Failed(error))

    owner.run_worker(cast(Any, run), group=group, exclusive=True)
