"""`build` and `add`: check everything that can be refused, run a plan in the workspace, then publish.

The stages take seconds to import, so they are imported only when nothing is left to refuse.
"""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import Field
from pathlib import Path

from everestdb.database import store
from everestdb.errors import DatabaseError, InputError
from everestdb.events import Listener, Notice, ignore
from everestdb.inputs.known_domains import DEFAULT_ANALYSIS, read_known_domains, refuse_idle_analysis
from everestdb.inputs.lines import Lines
from everestdb.inputs.proteins import ProteinInput, read_proteins
from everestdb.inputs.streaming import ProteinStream
from everestdb.parameters import DEFAULT_ROUNDS, Parameters
from everestdb.pipeline import libraries
from everestdb.pipeline.additions import new_proteins
from everestdb.pipeline.resources import Request
from everestdb.pipeline.reuse import recorded_steps
from everestdb.pipeline.settings import Settings, checked, saved
from everestdb.pipeline.summary import Summary, summarise_run
from everestdb.pipeline.workspace import Purpose, claim

Paths = str | Path | Iterable[str | Path]


def build(
    paths: Paths,
    output: str | Path,
    *,
    reference: str | Path | None = None,
    known_domains: str | Path | None = None,
    library: str | Path | None = None,
    clans: str | Path | None = None,
    analysis: str = DEFAULT_ANALYSIS,
    homologues: str | Path | None = None,
    rounds: int | None = None,
    parameters: Parameters | None = None,
    settings: Mapping[str, object] | None = None,
    reuse: str | Path | None = None,
    until: str | None = None,
    force: bool = False,
    keep_intermediates: bool = True,
    threads: int | None = None,
    memory: int | str | None = None,
    temp_dir: str | Path | None = None,
    scheduler: str | None = None,
    on_event: Listener = ignore,
) -> Summary:
    """Find the domain families of the proteins in `paths`, or resume doing so. The options are the command's.

    `settings` is --set and `reuse` is --from. `until` is for trials: it names the last stage to run.
    """
    output, rounds = Path(output), DEFAULT_ROUNDS if rounds is None else rounds
    rounds = parameters.rounds if parameters else rounds
    paths = [paths] if isinstance(paths, str | Path) else list(paths)
    if rounds < 1:
        raise InputError(f"A build needs at least one round, not {rounds}.")
    table = reference or known_domains
    refuse_idle_analysis(analysis, table)
    _refuse_mixed_knowledge(reference, known_domains, library, clans)
    chosen = checked(settings, all_parameters()) if settings else {}
    with claim(output) as workspace:
        _refuse_input_as_output(output, [*paths, *filter(None, (table, library, clans, homologues))])
        _refuse_to_overwrite(output, force)
        earlier = _reusable(Path(reuse), on_event) if reuse else None
        given = _read(paths, on_event)
        known = read_known_domains(table, given.proteins, analysis, given.genes) if table else None
        if known:
            on_event(Notice(known.summary))
        outside = ProteinStream(homologues) if homologues else None
        resources = Request(threads, memory, temp_dir, scheduler).grant(_n_residues(given))
        libraries.require_xgboost()
        from everestdb.library.cache import open_library
        from everestdb.pipeline import known_start, plans
        from everestdb.pipeline.inheritance import warn_of_lost_edits
        from everestdb.pipeline.job import Job

        warn_of_lost_edits(output, on_event)
        start = open_library(library, clans, on_event) if library else known if known_domains else None
        plan = plans.build_plan(given, known if reference else None, rounds, on_event, outside)
        plan = plans.with_parameters(known_start.for_build(plan, start) if start else plan, chosen)
        plan = plans.stopping_after(plan, until) if until else plan
        purpose = _purpose("build", given, rounds, chosen)
        purpose["known domains"] = f"{known.sha256} {analysis.lower()}" if known else ""
        purpose["known domains"] += known_start.identity(start) if start else ""
        purpose["homologues"] = outside.identity if outside else ""
        job = Job(1, plan, purpose, resources, on_event, earlier, is_trial=bool(until))
        job.run(workspace, force, keep_intermediates)
        _refuse_to_overwrite(output, force)  # Hours may have passed.
        workspace.publish()
    return summarise_run(output, job.release)


def add(
    database: str | Path,
    paths: Paths,
    *,
    library: str | Path | None = None,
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
            [(last, stored)] = connection.execute(
                "SELECT max(release), max_by(parameters, release) FROM releases"
            ).fetchall()
            [(n_stored,)] = connection.execute("SELECT sum(length) FROM sequences").fetchall()
        if given is None:
            return summarise_run(database, None)
        resources = Request(threads, memory, temp_dir, scheduler).grant(n_stored + _n_residues(given))
        libraries.require_xgboost()
        from everestdb.pipeline import known_start, plans
        from everestdb.pipeline.job import Job

        stored = json.loads(stored)
        rounds, chosen = stored["rounds"], saved(stored, all_parameters())
        with store.connect(database) as connection:
            plan = known_start.for_add(plans.add_plan(given, rounds), connection, library, on_event)
        plan = plans.with_parameters(plan, chosen)
        job = Job(last + 1, plan, {**_purpose("add", given, rounds, chosen), "database": state}, resources, on_event)
        job.run(workspace, force, keep_intermediates)
        _refuse_to_overwrite(database, force=True)
        if _state_of(database) != state:
            raise DatabaseError(f"{database} was changed while proteins were being added.", "Run the command again.")
        workspace.publish()
    return summarise_run(database, job.release)


def all_parameters() -> dict[str, Field]:
    """Everything that `settings` can name. Each field has its default, and its reason in its metadata."""
    libraries.require_xgboost()
    from everestdb.pipeline import plans

    return plans.all_parameters()


def _reusable(earlier: Path, listener: Listener) -> Path | None:
    with store.connect(earlier) as connection:
        [(n_releases,)] = connection.execute("SELECT count(*) FROM releases").fetchall()
        if n_releases == 1 and recorded_steps(connection, 1):
            return earlier.resolve()
    reason = "has had proteins added" if n_releases > 1 else "has no intermediates that this version can use"
    listener(Notice(f"{earlier} {reason}, so every stage runs."))
    return None


def _read(paths: Paths, listener: Listener) -> ProteinInput:
    given = read_proteins(paths)
    first = Lines(Path(Path(given.files["path"][0]).name)).name
    files = first if given.files.height == 1 else f"{given.files.height:,} files"
    listener(Notice(f"Read {files}. Proteins: {given.proteins.height:,}. Residues: {_n_residues(given):,}."))
    return given


def _n_residues(given: ProteinInput) -> int:
    return int(given.proteins["residues"].str.len_bytes().cast(int).sum())


def _refuse_mixed_knowledge(reference: object, known_domains: object, library: object, clans: object) -> None:
    if sum(map(bool, (reference, known_domains, library))) > 1:
        raise InputError(
            "Give only one of --library, --known-domains and --reference.",
            hint="The first two draw known domains and search the rest; the third trains on them and finds all afresh.",
        )
    if clans and not library:
        raise InputError("--clans applies to a library, and no --library was given.")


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


def _purpose(command: str, given: ProteinInput, rounds: int, settings: Settings) -> Purpose:
    files = sorted(given.files.select("source", "sha256").rows())
    return {
        "command": command,
        "proteins": hashlib.sha256(json.dumps(files).encode()).hexdigest(),
        "parameters": json.dumps({"rounds": rounds, **settings}),
    }


def _state_of(database: Path) -> str:
    """Changes whenever the database is written to."""
    files = (file for file in (database, Path(f"{database.resolve()}.wal")) if file.exists())
    return str([(file.stat().st_size, file.stat().st_mtime_ns) for file in files])
