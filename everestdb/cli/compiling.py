"""Word of the wait when a command's kernels have to be compiled."""

import functools
from collections.abc import Callable
from typing import Any

import click

from everestdb.events import Notice
from everestdb.kernel_cache import announcing_compilation


def say(event: object) -> None:
    if isinstance(event, Notice):
        click.echo(event.text, err=True)


def announcing_kernels(command: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(command)
    def announcing(*arguments: Any, **options: Any) -> None:
        with announcing_compilation(say):
            command(*arguments, **options)

    return announcing
