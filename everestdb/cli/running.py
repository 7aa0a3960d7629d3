"""What `build` and `add` share: their options, Ctrl-C, and the summary."""

import os
import shlex
import signal
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from everestdb.events import Listener

if TYPE_CHECKING:
    from everestdb.pipeline.summary import Summary

_OPTIONS = (
    click.option("-t", "--threads", type=click.IntRange(min=1), metavar="N", help="Cores to use.  [default: all]"),
    click.option("--memory", metavar="SIZE", help="Memory to stay within, such as 2G.  [default: fits the input]"),
    click.option(
        "--temp-dir",
        type=click.Path(file_okay=False, path_type=Path),
        help="Where to spill what does not fit in memory.  [default: beside the database]",
    ),
    click.option("--scheduler", metavar="ADDRESS", help="Run the heavy stages on this Dask cluster."),
    click.option(
        "--keep-intermediates/--drop-intermediates",
        default=True,
        help="Keep each round's segments, groups, clusters and models in the file.  [default: keep]",
    ),
)


def resource_options(function: Callable[..., Any]) -> Callable[..., Any]:
    for option in reversed(_OPTIONS):
        function = option(function)
    return function


def run(job: Callable[[Listener], "Summary"], options: dict[str, Any], is_tiny: bool = False) -> None:
    """Run a job that imports the pipeline itself, show its progress, then print its summary."""
    from everestdb.cli.progress import duration, showing_progress
    from everestdb.precompiling import helping_to_compile

    for_compiling = 1 if options["memory"] else options["threads"]  # Helpers would count against the limit.
    if is_tiny and not options["threads"]:
        options["threads"] = 1
    if threads := options["threads"]:  # These libraries size their thread pools when they are imported.
        os.environ.update(POLARS_MAX_THREADS=str(threads), OMP_NUM_THREADS=str(threads))
    started = time.monotonic()
    try:
        with showing_progress() as shown, helping_to_compile(shown, for_compiling) as listener:
            # A thread inside a kernel cannot take Ctrl-C, so the main thread only waits.
            future = ThreadPoolExecutor(1).submit(_as_a_command, job, listener)
            while wait([future], timeout=0.1).not_done:
                pass
            summary = future.result()
    except KeyboardInterrupt:
        click.echo("\nInterrupted. Run the same command again to resume.", err=True)
        # The work on disk is safe at any instant, so there is no need to wait for the threads.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.raise_signal(signal.SIGINT)
        raise
    _print_summary(summary, duration(time.monotonic() - started))


def _as_a_command(job: Callable[[Listener], "Summary"], listener: Listener) -> "Summary":
    from everestdb.pipeline import libraries

    libraries.do_without_xgboosts_sklearn_interface()
    return job(listener)


def _print_summary(summary: "Summary", took: str) -> None:
    name = click.format_filename(summary.path)
    if not summary.n_added:
        click.echo(f"Nothing to add: {name} is unchanged.")
        return
    added = f" ({summary.n_added:,} new)" if summary.n_added < summary.n_proteins else ""
    n_known = summary.n_known_families
    known = f" ({n_known:,} known, {summary.n_families - n_known:,} discovered)" if n_known else ""
    rows = [
        ("proteins", f"{summary.n_proteins:,}{added}"),
        ("distinct sequences", f"{summary.n_sequences:,}"),
        ("sources", f"{summary.n_sources:,}"),
        ("families", f"{summary.n_families:,}{known}"),
        ("domains", f"{summary.n_domains:,}"),
        ("residues in a domain", f"{summary.residue_coverage:.1%}"),
        *((issue.replace("_", " "), f"{count:,} {action}") for issue, action, count in summary.issues),
    ]
    click.echo(f"Wrote {name} in {took}.")
    for label, value in rows:
        click.echo(f"  {label:<22}{value}")
    if summary.notes:
        click.echo("\n" + "\n".join(summary.about_notes))
    if summary.why_few_families:
        click.echo(f"\n{summary.why_few_families}")
    file = shlex.quote(name)
    click.echo(f"\nTry next:\n  everestdb info {file}")
    if summary.n_families:
        click.echo(f"  everestdb families {file}\n  everestdb browse {file}")
    if summary.issues:
        click.echo(f'  everestdb sql {file} "SELECT * FROM input_issues"')
