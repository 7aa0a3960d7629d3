"""What the benchmarks share: timing a command, and printing a table."""

import argparse
import os
import resource
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import polars as pl

EVERESTDB = Path(sys.executable).with_name("everestdb")


def run(*command: str | Path) -> tuple[str, float]:
    """Its output and CPU seconds."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    one_thread = os.environ | {"POLARS_MAX_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    output = subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE, env=one_thread).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return output, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def show(title: str, table: pl.DataFrame, precision: int = 2) -> None:
    style = {"tbl_formatting": "ASCII_MARKDOWN", "tbl_hide_column_data_types": True, "tbl_hide_dataframe_shape": True}
    with pl.Config(
        **style, tbl_rows=-1, tbl_cols=-1, tbl_width_chars=300, fmt_str_lengths=60, float_precision=precision
    ):
        print(f"\n{title}\n\n{table}", flush=True)


def parse_parts(
    parser: argparse.ArgumentParser, parts: Sequence[Callable]
) -> tuple[argparse.Namespace, list[Callable]]:
    """Read DATA WORK [PART...] and the parser's own options. The first part is the default."""
    named = {part.__name__: part for part in parts}
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.epilog = "parts:\n" + "\n".join(f"  {name:<14}{part.__doc__}" for name, part in named.items())
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("parts", nargs="*", default=[parts[0].__name__], help="Default: the first below.")
    given = parser.parse_args()
    if unknown := set(given.parts) - set(named):
        parser.error(f"there is no part {min(unknown)!r}")
    given.work.mkdir(parents=True, exist_ok=True)
    return given, [named[name] for name in given.parts]
