"""Time the browser on any databases: python benchmarks/tui.py SMALL.duckdb LARGE.duckdb

The first screen is timed from starting the real command on a pseudo-terminal until the overview's figures are
written. Pages are timed without a terminal, from the key until nothing is left loading. A page's stall is the longest
time in which the screen could not have answered another key. All are medians, in milliseconds. CPU times are the
ones to trust on a busy machine.
"""

import asyncio
import os
import pty
import resource
import subprocess
import sys
import termios
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import median

from textual import events

from everestdb.database.queries import Database
from everestdb.database.user_sql import ask
from everestdb.tui.app import Browser
from everestdb.tui.links import Link

N_RUNS = 3
COLUMNS, LINES = 150, 42
TICK = 0.002


def with_children_cpu(measure: Callable[..., float], *arguments: Path) -> tuple[float, float]:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    return measure(*arguments), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def import_seconds() -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, "-c", "import os, duckdb, textual.app; os._exit(0)"], check=True)
    return time.perf_counter() - started


def first_screen_seconds(path: Path) -> float:
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (LINES, COLUMNS))
    command = [str(Path(sys.executable).with_name("everestdb")), "browse", str(path)]
    started = time.perf_counter()
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        written = b""
        while b"residues" not in written:
            written += os.read(ours, 65536)
        seconds = time.perf_counter() - started
        process.kill()
    os.close(ours)
    return seconds


async def timed(browser: Browser, action: Callable[[], object]) -> tuple[float, float, float]:
    """The seconds until the last sign of work, the longest stall, and the CPU seconds."""
    started = last_busy = time.perf_counter()
    stall, cpu = 0.0, time.process_time()
    action()
    while (before := time.perf_counter()) - last_busy < 0.25:
        await asyncio.sleep(TICK)
        late = time.perf_counter() - before - TICK
        stall = max(stall, late)
        if late > 2 * TICK or any(not worker.is_finished for worker in browser.workers):
            last_busy = time.perf_counter()
    return last_busy - started, stall, time.process_time() - cpu


async def page_seconds(path: Path) -> dict[str, tuple[float, float, float]]:
    database = Database(path)
    largest = database.families(limit=1)[0]["family"]
    with ask(database, "SELECT arg_max(protein, length) FROM proteins") as answer:
        [(longest,)] = answer.text_rows()
    browser = Browser(database)

    def press(key: str) -> Callable[[], object]:
        return lambda: browser.post_message(events.Key(key, key if len(key) == 1 else None))

    steps = {
        "families": press("2"),
        "end of the list": press("end"),
        "search": lambda: setattr(browser.screen.query_one("SearchBox"), "value", "kinase"),
        "largest family": lambda: browser.follow(Link("family", largest)),
        "its last members": press("end"),
        "its alignment": press("a"),
        "scroll sideways": press("right"),
        "its boundaries": press("b"),
        "its architectures": press("c"),
        "its links": press("l"),
        "longest protein": lambda: browser.follow(Link("protein", str(longest))),
        "zoom in": press("plus"),
        "SQL": press("3"),
        "its first query": press("ctrl+r"),
    }
    async with browser.run_test(size=(COLUMNS, LINES)):
        await timed(browser, lambda: None)
        return {name: await timed(browser, action) for name, action in steps.items()}


def main(paths: list[Path]) -> None:
    # The databases take turns, so that other work on the machine slows them alike.
    all_starts = [
        [(*with_children_cpu(import_seconds), *with_children_cpu(first_screen_seconds, path)) for path in paths]
        for _ in range(N_RUNS)
    ]
    all_runs = [[asyncio.run(page_seconds(path)) for path in paths] for _ in range(N_RUNS)]
    cells: dict[str, list[str]] = defaultdict(list)
    for starts, runs in zip(zip(*all_starts, strict=True), zip(*all_runs, strict=True), strict=True):
        imports, imports_cpu, first, first_cpu = map(median, zip(*starts, strict=True))
        cells["import textual.app, duckdb"].append(f"{1000 * imports:.0f} (CPU {1000 * imports_cpu:.0f})")
        cells["first screen"].append(f"{1000 * first:.0f} (CPU {1000 * first_cpu:.0f})")
        for name in runs[0]:
            seconds, stall, cpu = map(median, zip(*(run[name] for run in runs), strict=True))
            cells[name].append(f"{1000 * seconds:.0f} (stall {1000 * stall:.0f}, CPU {1000 * cpu:.0f})")
    for name, row in {"ms": [path.name for path in paths], **cells}.items():
        print(f"{name:<28}" + "".join(f"{cell:>32}" for cell in row))


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]] or sys.exit(__doc__))
