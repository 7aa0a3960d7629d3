"""What the benchmarks of `search` and `boundaries` share."""

import os
import resource
import subprocess
import sys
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
        **style, tbl_rows=-1, tbl_cols=-1, tbl_width_chars=200, fmt_str_lengths=60, float_precision=precision
    ):
        print(f"\n{title}\n{table}", flush=True)
