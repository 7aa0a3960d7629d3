"""Back and forward."""

from typing import Generic, TypeVar

Place = TypeVar("Place")


class Trail(Generic[Place]):
    """The last `limit` places visited, and the position among them."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._places: list[Place] = []
        self._position = -1

    def visit(self, place: Place) -> set[Place]:
        """Add a place after the current one. Returns those that can no longer be reached."""
        before = set(self._places)
        self._places = [*self._places[: self._position + 1], place][-self._limit :]
        self._position = len(self._places) - 1
        return before - set(self._places)

    def can_move(self, step: int) -> bool:
        return 0 <= self._position + step < len(self._places)

    def move(self, step: int) -> Place:
        self._position += step
        return self._places[self._position]
