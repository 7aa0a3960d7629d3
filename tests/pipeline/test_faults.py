"""Real processes, really killed."""

import multiprocessing
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import pytest

from everestdb import pipeline
from everestdb.database import store
from everestdb.errors import DatabaseError
from everestdb.events import StageAdvanced, StageFinished, StageStarted
from everestdb.pipeline import runner

EVERESTDB = [sys.executable, "-c", "from everestdb.cli import main; main()"]


@pytest.fixture
def output(tmp_path):
    return tmp_path / "out.duckdb"


def in_a_child(function, *arguments):
    """The exit code. Forking from a server that has made the imports and started numba saves seconds for each child."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["warm_start"])
    child = context.Process(target=function, args=arguments)
    with patch.dict(os.environ, PYTHONPATH=str(Path(__file__).parent)):
        child.start()
    child.join()
    return child.exitcode


def build_until_killed(fasta, output, position):
    """Die with the rows of the stage at `position` written but not committed."""
    finish = runner._Step._timed_progress
    started = []

    def finish_or_die(step):
        if started[-1] == position:
            os.kill(os.getpid(), signal.SIGKILL)
        return finish(step)

    def note(event):
        if isinstance(event, StageStarted):
            started.append(event.position)

    runner._Step._timed_progress = finish_or_die
    pipeline.build(fasta, output, on_event=note)


def first_stage_of(fasta, output):
    events = []
    pipeline.build(fasta, output, on_event=events.append)
    return next(event.position for event in events if isinstance(event, StageStarted))


def test_sigkill_at_every_stage_then_the_same_command(small_fasta, small_db, output, all_rows):
    with store.connect(small_db) as connection:
        [(n_stages,)] = connection.execute("SELECT count(*) FROM steps").fetchall()
    for position in range(1, n_stages + 1):
        assert in_a_child(build_until_killed, small_fasta, output, position) == -signal.SIGKILL
        with pytest.raises(DatabaseError, match="unfinished"):
            store.connect(output)
    assert first_stage_of(small_fasta, output) == n_stages
    assert all_rows(output) == all_rows(small_db)
    assert list(output.parent.iterdir()) == [output]


def test_ctrl_c_stops_the_build_and_says_how_to_resume(small_fasta, small_db, output, all_rows):
    with subprocess.Popen([*EVERESTDB, "build", small_fasta, "-o", output], stderr=subprocess.PIPE, text=True) as build:
        next(line for line in build.stderr if line.startswith("[3/"))
        build.send_signal(signal.SIGINT)
        rest = build.stderr.read()
    assert build.returncode == -signal.SIGINT
    assert "same command again to resume" in rest and "Traceback" not in rest
    assert first_stage_of(small_fasta, output) >= 3
    assert all_rows(output) == all_rows(small_db)


def build_on_a_filling_disk(fasta, output):
    """After the first stage no file can grow, which fails writes just as a full disk does."""

    def fill(event):
        if isinstance(event, StageFinished):
            resource.setrlimit(resource.RLIMIT_FSIZE, (1, 1))

    with pytest.raises(DatabaseError, match=r"cannot be written \(File too large\)") as error:
        pipeline.build(fasta, output, on_event=fill)
    assert "finished stages are kept" in error.value.hint


def test_a_full_disk_keeps_the_finished_stages(small_fasta, small_db, output, all_rows):
    assert in_a_child(build_on_a_filling_disk, small_fasta, output) == 0
    assert not output.exists()
    assert first_stage_of(small_fasta, output) == 2
    assert all_rows(output) == all_rows(small_db)


def build_in_a_closed_folder(fasta, folder):
    os.chdir(folder)
    if os.getuid() == 0:  # Root can write anywhere.
        os.setuid(65534)
    with pytest.raises(DatabaseError, match=r"cannot be written \(Permission denied"):
        pipeline.build(fasta, "out.duckdb")


def test_an_unwritable_folder(small_fasta, tmp_path):
    (tmp_path / "closed").mkdir(mode=0o555)
    assert in_a_child(build_in_a_closed_folder, small_fasta, tmp_path / "closed") == 0


def test_a_cluster_that_loses_a_worker_gives_the_same_rows(cluster, small_fasta, small_db, output, all_rows):
    victims = [next(iter(cluster.workers.values())).pid]

    def kill_a_worker(event):
        if isinstance(event, StageAdvanced) and victims:
            os.kill(victims.pop(), signal.SIGKILL)

    pipeline.build(small_fasta, output, scheduler=cluster.scheduler_address, on_event=kill_a_worker)
    assert not victims
    assert all_rows(output) == all_rows(small_db)
