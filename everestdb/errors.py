"""Failures that a user can fix. The command line prints them without a traceback."""


class EverestError(Exception):
    """Says where and what; `hint` says what to do next."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.hint = hint


class InputError(EverestError):
    """A file or an argument cannot be used."""


class DatabaseError(EverestError):
    """A database cannot be opened, read or written."""
