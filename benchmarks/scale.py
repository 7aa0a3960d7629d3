"""How a build's time and memory grow with its input, its threads and its cluster.

    python benchmarks/scale.py DATA WORK [PART...] [--sets NAME...] [--threads N...]

DATA holds the protein sets, which need no labels. `deepclust` needs DIAMOND, and `workers` the `cluster` extra.
"""

import argparse
import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from measuring import parse_parts, show
from speed import Timing, timed
from training_sets import shuffled

from everestdb.engine import search
from everestdb.engine.executors import open_executor
from everestdb.kernels import profiles
from everestdb.kernels.alphabet import Sequences
from everestdb.kernels.complexity import masked
from everestdb.stages.prepare.pairs import Pairing

N_QUERIES = 800
EVALUES = {"Under 1e-20, %": (0, 1e-20), "To 1e-8, %": (1e-20, 1e-8), "To 0.001, %": (1e-8, 1e-3)}


@dataclass(frozen=True)
class Scaling(Timing):
    threads: list[int]

    def sequences(self, name: str) -> Sequences:
        return masked(shuffled(self.proteins(name), "protein", "")["residues"])


def growth(scaling: Scaling) -> None:
    """Each set beside a random tenth of it."""
    rows, option = [], f"--threads={scaling.threads[0]}"
    for name in scaling.sets:
        tenth = scaling.timed_build(scaling.part(name, slice(0, None, 10)), option)
        whole = scaling.timed_build(scaling.fasta(name), option)
        rows += [
            {"Set": f"A tenth of {name}", **tenth},
            {"Set": name, **whole, "Fold": whole["CPU s"] / tenth["CPU s"]},
        ]
    show("Growth", pl.DataFrame(rows), 1)


def threads(scaling: Scaling) -> None:
    """Each set on each number of threads."""
    rows = [
        {"Set": name, "Threads": count, **scaling.timed_build(scaling.fasta(name), f"--threads={count}")}
        for name in scaling.sets
        for count in scaling.threads
    ]
    show("Builds", pl.DataFrame(rows), 1)


def deepclust(scaling: Scaling) -> None:
    """The same for DIAMOND's clustering of whole proteins."""
    rows, output = [], ("--out", scaling.work / "clusters.tsv")
    for name in scaling.sets:
        for count in scaling.threads:
            measured = timed("deepclust", "--db", scaling.fasta(name), *output, "-p", str(count), program="diamond")
            rows.append({"Set": name, "Threads": count, **measured})
    show("diamond deepclust", pl.DataFrame(rows), 1)


def _hits(effort: search.Effort, sequences: Sequences) -> pl.DataFrame:
    """Of the first sequences with all the others."""
    queries = [profiles.from_sequence(sequences.codes(k)[: profiles.MAX_COLUMNS]) for k in range(N_QUERIES)]
    hits = search.find(profiles.Profiles.of(queries), sequences, int(sequences.lengths.sum()), effort)
    return hits.filter(pl.col("profile") != pl.col("sequence_id"), pl.col("evalue") <= 1e-3)


def seeds(scaling: Scaling) -> None:
    """What the seeds that `pairs` uses on each set find, of all that its full seeds do, for a sample of queries."""
    rows, pairing = [], Pairing()
    for name in scaling.sets:
        sequences = scaling.sequences(name)
        thinned = pairing.effort().thinned(int(sequences.lengths.sum()), pairing.full_residues)
        full, few = _hits(pairing.effort(), sequences), _hits(thinned, sequences)
        kept = full.join(few, ["profile", "sequence_id"], "semi")
        row = {"Set": name, "Words a column": thinned.shapes * thinned.words_per_column}
        for title, bounds in EVALUES.items():
            row[title] = 100 * len(kept.filter(band := pl.col("evalue").is_between(*bounds))) / len(full.filter(band))
        row["Hits, %"] = 100 * len(few) / len(full)
        rows.append(row | {"Queries with any, %": 100 * few["profile"].n_unique() / full["profile"].n_unique()})
    show("Fewer seeds", pl.DataFrame(rows), 2)


@contextmanager
def _peaks(pids: list[int]) -> Iterator[dict[str, int]]:
    """The most MiB that any of these processes has of its own, and of mapped files. Linux only."""
    peaks, has_ended = {"RssAnon": 0, "RssFile": 0}, threading.Event()

    def watch() -> None:
        while not has_ended.is_set():
            for status in (Path(f"/proc/{pid}/status").read_text() for pid in pids):
                for kind, peak in peaks.items():
                    peaks[kind] = max(peak, int(re.findall(rf"{kind}:\s+(\d+)", status)[0]) // 1024)
            time.sleep(0.02)

    (watcher := threading.Thread(target=watch)).start()
    try:
        yield peaks
    finally:
        has_ended.set()
        watcher.join()


def workers(scaling: Scaling) -> None:
    """The memory of two local Dask workers, each doing one search against ever more of the first set."""
    from distributed import LocalCluster

    on_loopback = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    rows, everything, pairing = [], scaling.sequences(scaling.sets[0]), Pairing()
    for one_in in (8, 4, 2, 1):
        sequences = everything.take(np.arange(len(everything.starts) // one_in))
        effort = pairing.effort().thinned(space := int(sequences.lengths.sum()), pairing.full_residues)
        with (
            LocalCluster(n_workers=2, threads_per_worker=1, local_directory=scaling.work, **on_loopback) as cluster,
            open_executor(scheduler=cluster.scheduler_address) as executor,
            _peaks([worker.pid for worker in cluster.workers.values()]) as peaks,
        ):
            list(executor.map(_hits, [effort] * 2, sequences))
        rows.append({"Residues": space, "Own MiB": peaks["RssAnon"], "Mapped MiB": peaks["RssFile"]})
    show("A worker's peak memory", pl.DataFrame(rows))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", nargs="+", metavar="NAME", default=["pfam34_microsporidia"])
    parser.add_argument("--threads", nargs="+", type=int, metavar="N", default=[1], help="`growth` takes the first.")
    given, chosen = parse_parts(parser, (growth, threads, deepclust, seeds, workers))
    for part in chosen:
        part(Scaling(given.data, given.work, given.sets, given.threads))
