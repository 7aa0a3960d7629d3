"""`build` and `add`: check everything that can be refused, run a plan in the workspace, then publish."""

import hashlib
import json
import os
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import asdict, dataclass, fields
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from threadpoolctl import threadpool_limits

from everestdb.database import store
from everestdb.database.checks import run_checks
from everestdb.engine.executors import open_executor
from everestdb.engine.spill import Spill
from everestdb.errors import DatabaseError, InputError
from everestdb.events import Listener, Notice, ignore
from everestdb.inputs.known_domains import DEFAULT_ANALYSIS, read_known_domains
from everestdb.inputs.lines import Lines
from everestdb.inputs.proteins import ProteinInput, read_proteins
from everestdb.kernel_cache import announcing_compilation
from everestdb.parameters import Parameters
from everestdb.pipeline.additions import new_proteins
from everestdb.pipeline.plans import add_plan, build_plan
from everestdb.pipeline.resources import Request, Resources
from everestdb.pipeline.runner import Planned, Run, run_plan
from everestdb.pipeline.summary import Summary, summarise_run
from everestdb.pipeline.workspace import Fingerprint, Workspace, claim
from everestdb.stages.rounds.learn import MIN_FAMILIES, is_enough_to_learn

Paths = str | Path | Iterable[str | Path]

# Work can still be resumed after these change, by going back to the earlier command, so it is not thrown away unasked.
_USERS_CHOICES = ("command", "proteins", "known domains", "parameters")
_CODE_THAT_SHAPES_RESULTS = (
    "inputs",
    "kernels",
    "pipeline",
    "engine",
    "selector",
    "stages",
    "sql/schema",
    "sql/stages",
)


def build(
    paths: Paths,
    output: str | Path,
    *,
    reference: str | Path | None = None,
    analysis: str = DEFAULT_ANALYSIS,
    parameters: Parameters | None = None,
    force: bool = False,
    keep_intermediates: bool = True,
    threads: int | None = None,
    memory: int | str | None = None,
    temp_dir: str | Path | None = None,
    scheduler: str | None = None,
    on_event: Listener = ignore,
) -> Summary:
    """Find the domain families of the proteins in `paths`, or resume doing so. The options are the command's."""
    output, parameters = Path(output), parameters or Parameters()
    paths = [paths] if isinstance(paths, str | Path) else list(paths)
    if parameters.rounds < 1:
        raise InputError(f"A build needs at least one round, not {parameters.rounds}.")
    with claim(output) as workspace:
        _refuse_input_as_output(output, [*paths, *([reference] if reference else [])])
        _refuse_to_overwrite(output, force)
        given = _read(paths, on_event)
        known = read_known_domains(reference, given.proteins, analysis) if reference else None
        if known:
            on_event(Notice(known.summary))
            if not is_enough_to_learn(known):
                on_event(Notice(f"Training needs {MIN_FAMILIES} known families, so the shipped selector is used."))
        resources = Request(threads, memory, temp_dir, scheduler).grant(_n_residues(given))
        fingerprint = _fingerprint("build", given, parameters)
        fingerprint["known domains"] = f"{known.sha256} {analysis.lower()}" if known else ""
        job = _Job(1, build_plan(given, known, parameters), parameters, fingerprint, resources, on_event)
        job.run(workspace, force, keep_intermediates)
        _refuse_to_overwrite(output, force)  # Hours may have passed.
        workspace.publish()
    return summarise_run(output, job.release)


def add(
    database: str | Path,
    paths: Paths,
    *,
    force: bool = False,
    keep_intermediates: bool = True,
    threads: int | None = None,
    memory: int | str | None = None,
    temp_dir: str | Path | None = None,
    scheduler: str | None = None,
    on_event: Listener = ignore,
) -> Summary:
    """Add the proteins in `paths` to a database, with the parameters it was built with, or resume doing so."""
    database = Path(database)
    paths = [paths] if isinstance(paths, str | Path) else list(paths)
    store.connect(database).close()  # Before claiming it, or a missing file would seem to be being built.
    with claim(database) as workspace:
        _refuse_input_as_output(database, paths)
        _refuse_to_overwrite(database, force=True)
        everything = _read(paths, on_event)
        state = _state_of(database)
        with store.connect(database) as connection:
            given = new_proteins(connection, everything, on_event)
            [(last, saved)] = connection.execute(
                "SELECT max(release), max_by(parameters, release) FROM releases"
            ).fetchall()
            [(n_stored,)] = connection.execute("SELECT sum(length) FROM sequences").fetchall()
        if given is None:
            return summarise_run(database, None)
        parameters = _saved_parameters(saved)
        resources = Request(threads, memory, temp_dir, scheduler).grant(n_stored + _n_residues(given))
        fingerprint = {**_fingerprint("add", given, parameters), "database": state}
        job = _Job(last + 1, add_plan(given, parameters), parameters, fingerprint, resources, on_event)
        job.run(workspace, force, keep_intermediates)
        _refuse_to_overwrite(database, force=True)
        if _state_of(database) != state:
            raise DatabaseError(f"{database} was changed while proteins were being added.", "Run the command again.")
        workspace.publish()
    return summarise_run(database, job.release)


@dataclass(frozen=True)
class _Job:
    release: int
    plan: list[Planned]
    parameters: Parameters
    fingerprint: Fingerprint
    resources: Resources
    listener: Listener

    def run(self, workspace: Workspace, force: bool, keep_intermediates: bool) -> None:
        """Leave a finished database in the workspace."""
        resumes = self._can_resume(workspace, force)
        with ExitStack() as stack:
            executor = stack.enter_context(open_executor(self.resources.threads, self.resources.scheduler))
            if self.resources.scheduler:
                self.listener(Notice(f"Connected to {self.resources.scheduler}. Work starts when it has a worker."))
            spill_folder = stack.enter_context(workspace.spill_folder(self.resources.temp_dir))
            stack.enter_context(announcing_compilation(self.listener))
            stack.enter_context(threadpool_limits(1, user_api="blas"))  # The executor already fills every core.
            if not resumes:
                self._start(workspace)
            connection = stack.enter_context(store.open_unfinished(workspace.database))
            connection.execute("SET threads = ?", [self.resources.threads])
            connection.execute("SET memory_limit = ?", [f"{self.resources.duckdb_memory}B"])
            connection.execute("SET temp_directory = ?", [str(spill_folder)])
            run = Run(connection, executor, Spill(spill_folder), self.parameters, self.release, self.listener)
            run_plan(self.plan, run)
            if not keep_intermediates:
                _empty_working_tables(connection)
            connection.execute("UPDATE releases SET finished_at = ? WHERE release = ?", [_now(), self.release])
            connection.execute("CHECKPOINT")  # Closing would do it too, but would hide a full disk.
            if self.release > 1:
                _refuse_inconsistent(connection, workspace.output)
            if self.release > 1 or not keep_intermediates:
                workspace.compact(connection)

    def _can_resume(self, workspace: Workspace, force: bool) -> bool:
        earlier = workspace.fingerprint()
        if earlier is None:
            return False
        changed = [name for name, value in self.fingerprint.items() if earlier.get(name) != value]
        if not changed:
            return True
        problem = f"{workspace.folder} holds an unfinished {earlier['command']} that differs in its {changed[0]}."
        if set(changed) & set(_USERS_CHOICES) and not force:
            raise DatabaseError(problem, hint="Give the earlier command to resume it, or add --force to start afresh.")
        self.listener(Notice(f"{problem} Starting afresh."))
        return False

    def _start(self, workspace: Workspace) -> None:
        workspace.discard()
        if self.release > 1:
            workspace.copy_output()
        with (store.create if self.release == 1 else store.open_unfinished)(workspace.database) as connection:
            _empty_working_tables(connection)
            row = [self.release, self.fingerprint["command"], version("everestdb"), self.fingerprint["parameters"]]
            connection.execute("INSERT INTO releases VALUES (?, ?, ?, ?, ?, NULL)", [*row, _now()])
        workspace.mark_resumable(self.fingerprint)


def _read(paths: Paths, listener: Listener) -> ProteinInput:
    given = read_proteins(paths)
    files = Lines(Path(given.files["path"][0])).name if given.files.height == 1 else f"{given.files.height:,} files"
    listener(Notice(f"Read {files}. Proteins: {given.proteins.height:,}. Residues: {_n_residues(given):,}."))
    return given


def _n_residues(given: ProteinInput) -> int:
    return int(given.proteins["residues"].str.len_bytes().cast(int).sum())


def _refuse_input_as_output(output: Path, inputs: Iterable[str | Path]) -> None:
    for path in map(Path, inputs):
        if output.exists() and os.access(path, os.F_OK) and output.samefile(path):
            raise InputError(f"{output} is both the database and an input.", hint="Give the database another name.")


def _refuse_to_overwrite(output: Path, force: bool) -> None:
    """Even `force` replaces only a database of ours. An empty file, as mktemp makes, is no loss."""
    if not output.exists() or (output.is_file() and output.stat().st_size == 0):
        return
    try:
        store.connect(output).close()
    except DatabaseError as error:
        raise DatabaseError(
            str(error), hint="It was left as it is. Free or move it, or choose another name."
        ) from error
    if not force:
        raise DatabaseError(f"{output} already exists.", hint="Choose another name, or give --force to replace it.")
    if not os.access(output, os.W_OK):
        raise DatabaseError(f"{output} is write-protected.", hint="Make it writable, or work on a copy.")


def _refuse_inconsistent(connection: store.Connection, output: Path) -> None:
    for check in run_checks(connection):
        if check.failure:
            raise DatabaseError(
                f"{output} was left as it is, because the result broke a rule: {check.rule} ({check.failure})",
                hint=f"If `everestdb check {output}` passes, this is a bug in everestdb.",
            )


def _fingerprint(command: str, given: ProteinInput, parameters: Parameters) -> Fingerprint:
    files = sorted(given.files.select("source", "sha256").rows())
    return {
        "command": command,
        "proteins": hashlib.sha256(json.dumps(files).encode()).hexdigest(),
        "parameters": json.dumps(asdict(parameters)),
        "version of everestdb": _code_checksum(),
    }


def _code_checksum() -> str:
    """The version number is not enough, because an installation from git changes without it."""
    package = Path(__file__).parent.parent
    digest = hashlib.sha256(version("everestdb").encode())
    for folder in _CODE_THAT_SHAPES_RESULTS:
        for file in sorted((package / folder).rglob("*")):
            if file.suffix not in (".py", ".sql", ".ubj"):
                continue
            digest.update(file.read_bytes())
    return digest.hexdigest()


def _state_of(database: Path) -> str:
    """Changes whenever the database is written to."""
    files = (file for file in (database, Path(f"{database.resolve()}.wal")) if file.exists())
    return str([(file.stat().st_size, file.stat().st_mtime_ns) for file in files])


def _saved_parameters(saved: str) -> Parameters:
    known = {field.name for field in fields(Parameters)}
    return Parameters(**{name: value for name, value in json.loads(saved).items() if name in known})


def _empty_working_tables(connection: store.Connection) -> None:
    for table in store.working_tables():
        connection.execute(f"TRUNCATE {table}")


def _now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)
