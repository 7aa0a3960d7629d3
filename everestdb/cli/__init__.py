"""The `everestdb` command: finds a subcommand, imports only that one, and prints errors."""

import atexit
import errno
import functools
import gc
import importlib
import io
import os
import sys
from typing import Any

import click

from everestdb.errors import EverestError
from everestdb.kernel_cache import ensure_kernel_cache

# Each name is a module of this package that defines a click command called `command`.
# The summaries are here so that `everestdb --help` imports none of them.
COMMANDS = {
    "build": "Find the domain families of a set of proteins.",
    "add": "Add new proteins to a database.",
    "info": "Show a database's counts, coverage, parameters and times.",
    "browse": "Explore a database and judge its families in the terminal.",
    "families": "List, filter and sort the families.",
    "family": "Show one family.",
    "protein": "Show one protein and its domains.",
    "sql": "Ask a database anything in SQL.",
    "schema": "List the views that SQL can use.",
    "scan": "Find the families of a database or of a library on proteins.",
    "search": "Find homologues by iterative search that does not drift.",
    "boundaries": "Predict where a protein's domains meet, with the evidence.",
    "annotate": "Attach known domains, to see which families are novel.",
    "evaluate": "Score the families against known domains.",
    "curate": "Name or judge a family, or mend it: join, merge, cut, ends, drop.",
    "export": "Write models, alignments, tables, pictures or a site.",
    "check": "Verify that a database is whole and consistent.",
}


@functools.cache
def _collect_garbage_seldom() -> None:
    """Importing makes half a million lasting objects, which Python would search again and again."""

    def after_the_first(phase: str, counts: dict[str, int]) -> None:
        gc.set_threshold(30_000)

    gc.set_threshold(500_000)
    gc.callbacks.append(after_the_first)
    atexit.register(gc.freeze)


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        ensure_kernel_cache()
        os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Its idle threads spin, and the executors already fill every core.
        _collect_garbage_seldom()
        return importlib.import_module(f"{__name__}.{cmd_name}").command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):  # What is piped has the bytes that -o would write, in any locale.
            sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
        try:
            return super().invoke(ctx)
        except EverestError as error:
            from everestdb.exports.text import PlainText  # It brings in DuckDB, which --help does without.

            # A message may quote a name from a file.
            PlainText(sys.stderr).write(f"error: {error}\n" + (f"hint: {error.hint}\n" if error.hint else ""))
            ctx.exit(1)
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise
            click.echo(f"error: The output cannot be written: {error.strerror}.", err=True)
            ctx.exit(1)


@click.group("everestdb", cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="everestdb", message="%(prog)s %(version)s")
def main() -> None:
    """Protein domain families from sequences alone, in one DuckDB file.

    \b
    Start with:
      everestdb build proteins.fasta -o proteins.duckdb
      everestdb info proteins.duckdb
    """
