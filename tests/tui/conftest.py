import shutil
from contextlib import asynccontextmanager

import duckdb
import pytest
from click.testing import CliRunner
from textual.events import Key

from everestdb.cli import main
from everestdb.database.queries import Database
from everestdb.tui.app import Browser


class User:
    """Presses keys, waits for the work that they start, and reads the screen."""

    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    async def settle(self):
        """Until nothing has been at work for a few turns: one piece of work often starts the next."""
        n_quiet = 0
        while n_quiet < 3:
            await self.pilot.pause(0.003)
            n_quiet = n_quiet + 1 if all(worker.is_finished for worker in self.app.workers) else 0

    async def tap(self, *keys):
        """Without waiting for work to end. Pilot's own press waits for an idle processor."""
        for key in keys:
            self.app.post_message(Key(key, key if len(key) == 1 else None))
            await self.pilot.pause(0.003)

    async def press(self, *keys):
        for key in keys:
            await self.tap(key)
            await self.settle()

    async def type(self, text):
        """In one burst, as over a slow line."""
        for character in text:
            self.app.post_message(Key({"/": "slash", " ": "space"}.get(character, character), character))
        await self.settle()

    async def go_to(self, name):
        await self.press("g")
        await self.type(name)
        await self.press("enter")

    async def ask(self, query):
        self.app.screen.query_one("Editor").text = query
        await self.press("ctrl+r")

    async def click(self, text):
        y, line = next((y, line) for y, line in enumerate(self.lines) if text in line)
        await self.pilot.click(offset=(line.index(text), y))
        await self.settle()

    async def wait_for(self, text):
        for _ in range(500):
            if text in self.sees:
                return
            await self.pilot.pause(0.02)
        pytest.fail(f"{text!r} never appeared in:\n{self.sees}")

    @property
    def strips(self):
        return self.app.screen._compositor.render_strips()

    @property
    def lines(self):
        return [strip.text for strip in self.strips]

    @property
    def sees(self):
        return "\n".join(self.lines)

    @property
    def subject(self):
        return self.app.screen.subject.key


@pytest.fixture(scope="session")
def browsable_db(demo_db, demo_reference, tmp_path_factory):
    path = shutil.copy(demo_db, tmp_path_factory.mktemp("browse"))
    result = CliRunner().invoke(main, ["annotate", path, "--reference", str(demo_reference)])
    assert result.exit_code == 0, result.output
    return path


@pytest.fixture
def path(browsable_db, tmp_path, monkeypatch):
    """A copy of the annotated demo, in the working directory."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("NO_COLOR", raising=False)
    return shutil.copy(browsable_db, tmp_path / "demo.duckdb")


@pytest.fixture
def sql(path):
    """Plain DuckDB's answer, so that the browser is not checked against its own queries."""

    def run(query, *values):
        with duckdb.connect(path) as connection:
            return connection.execute(query, values).fetchall()

    return run


@pytest.fixture
def largest(sql):
    return sql("SELECT family FROM families ORDER BY n_domains DESC, family LIMIT 1")[0][0]


@pytest.fixture
def browse(path):
    @asynccontextmanager
    async def start(size=(80, 24), file=path, **options):
        async with Browser(Database(file), **options).run_test(size=size) as pilot:
            user = User(pilot)
            await user.settle()
            yield user

    return start
