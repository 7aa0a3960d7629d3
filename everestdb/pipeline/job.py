"""One run of a plan in a workspace: resumed, started from an earlier build, or started afresh."""

import hashlib
import json
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from threadpoolctl import threadpool_limits

from everestdb.database import schema, store
from everestdb.database.checks import run_checks
from everestdb.engine.executors import open_executor
from everestdb.engine.spill import Spill
from everestdb.errors import DatabaseError
from everestdb.events import Listener, Notice
from everestdb.kernel_cache import announcing_compilation
from everestdb.pipeline import libraries, reuse
from everestdb.pipeline.fingerprints import Planned
from everestdb.pipeline.inheritance import inherit
from everestdb.pipeline.resources import Resources
from everestdb.pipeline.runner import Run, is_under_way, run_plan
from everestdb.pipeline.workspace import Purpose, Workspace

# Work can still be resumed after these change, by going back to the earlier command, so it is not thrown away unasked.
_USERS_CHOICES = ("command", "proteins", "known domains", "homologues", "parameters")


@dataclass(frozen=True)
class Job:
    release: int
    plan: list[Planned]
    purpose: Purpose
    resources: Resources
    listener: Listener
    earlier: Path | None = None  # A finished build whose steps may be reused.
    is_trial: bool = False  # Its file is only to be measured, so it is not worth compacting.

    def run(self, workspace: Workspace, force: bool, keep_intermediates: bool) -> None:
        """Leave a finished database in the workspace."""
        purpose = {**self.purpose, "version of everestdb": _installation()}
        resumes = self._can_resume(workspace, purpose, force)
        with ExitStack() as stack:
            executor = stack.enter_context(open_executor(self.resources.threads, self.resources.scheduler))
            if self.resources.scheduler:
                self.listener(Notice(f"Connected to {self.resources.scheduler}. Work starts when it has a worker."))
            spill_folder = stack.enter_context(workspace.spill_folder(self.resources.temp_dir))
            stack.enter_context(announcing_compilation(self.listener))
            stack.enter_context(threadpool_limits(1, user_api="blas"))  # The executor already fills every core.
            if not resumes:
                self._start(workspace, purpose)
            connection = stack.enter_context(store.open_unfinished(workspace.database))
            connection.execute("SET threads = ?", [self.resources.duckdb_threads])
            connection.execute("SET memory_limit = ?", [f"{self.resources.duckdb_memory}B"])
            connection.execute("SET temp_directory = ?", [str(spill_folder)])
            run_plan(self.plan, Run(connection, executor, Spill(spill_folder), self.release, self.listener))
            inherit(connection, workspace.output, self.release, self.listener)
            if not keep_intermediates:
                store.renew_working_tables(connection)
            connection.execute("UPDATE releases SET finished_at = ? WHERE release = ?", [_now(), self.release])
            connection.execute("CHECKPOINT")  # Closing would do it too, but would hide a full disk.
            if self.release > 1:
                _refuse_inconsistent(connection, workspace.output)
            # The free blocks of a file that began as another still hold what was dropped from it, such as notes.
            if (workspace.began_as_copy() or not keep_intermediates) and not self.is_trial:
                workspace.compact(connection)

    def _can_resume(self, workspace: Workspace, purpose: Purpose, force: bool) -> bool:
        earlier = workspace.purpose()
        if earlier is None:
            return False
        changed = [name for name, value in purpose.items() if earlier.get(name) != value]
        if not changed:
            with store.open_unfinished(workspace.database) as connection:
                if is_under_way(self.plan, connection, self.release):
                    return True
            changed = ["code"]
        problem = f"{workspace.folder} holds an unfinished {earlier['command']} that differs in its {changed[0]}."
        if set(changed) & set(_USERS_CHOICES) and not force:
            raise DatabaseError(problem, hint="Give the earlier command to resume it, or add --force to start again.")
        self.listener(Notice(f"{problem} Starting again."))
        return False

    def _start(self, workspace: Workspace, purpose: Purpose) -> None:
        source = workspace.output if self.release > 1 else self.earlier
        with store.connect(source) if source else nullcontext():  # A reader keeps writers out during the copy.
            is_copy = workspace.restart_from(source)
        if is_copy:
            with store.open_unfinished(workspace.database) as connection:
                (reuse.set_aside if self.release == 1 else store.renew_working_tables)(connection)
        with (store.create if self.release == 1 else store.open_unfinished)(workspace.database) as connection:
            row = [self.release, purpose["command"], version("everestdb"), purpose["parameters"], _now()]
            connection.execute(
                "INSERT INTO releases VALUES (?, ?, ?, ?, ?, NULL, ?)", [*row, json.dumps(libraries.versions())]
            )
        workspace.mark_resumable(purpose, is_copy)


def _refuse_inconsistent(connection: store.Connection, output: Path) -> None:
    for check in run_checks(connection):
        if check.failure:
            raise DatabaseError(
                f"{output} was left as it is, because the result broke a rule: {check.rule} ({check.failure})",
                hint=f"If `everestdb check {output}` passes, this is a bug in everestdb.",
            )


def _installation() -> str:
    """With its working tables, which no migration brings up to date. Changed code shows in the fingerprints."""
    return f"{version('everestdb')} {hashlib.sha256(schema.text(working=True).encode()).hexdigest()}"


def _now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)
