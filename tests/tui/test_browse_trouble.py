import subprocess
import sys

import pytest
from click.testing import CliRunner

from everestdb.cli import main
from everestdb.tui.links import Link

HOLD_FILE = "import duckdb, sys; held = duckdb.connect(sys.argv[1]); print(flush=True); sys.stdin.read()"


async def test_a_locked_database_is_explained_and_can_be_retried(browse, path, largest):
    async with browse() as user:
        command = [sys.executable, "-c", HOLD_FILE, path]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
            assert writer.stdout.readline(), "an idle browser must leave the file free for writers"
            await user.press("2")
            assert "locked" in user.sees
        await user.press("r", "enter")
        assert user.subject == largest


async def test_a_read_only_database_says_so(browse, monkeypatch):
    monkeypatch.setattr("everestdb.tui.widgets.top_bar.os.access", lambda path, mode: False)  # Root may write anything.
    async with browse() as user:
        assert "read-only" in user.lines[0]
        await user.press("2", "v")
        assert "demo.duckdb is read-only" in user.sees


async def test_a_database_without_families(browse, tmp_path):
    (tmp_path / "one.fasta").write_text(">alone\nMKTAYIAKQRQISFVKSHFSRQLEERLGLIEVQAPILSRVGDGTQDNLSGAEKAVQ\n")
    result = CliRunner().invoke(main, ["build", "one.fasta", "-o", "one.duckdb"])
    assert result.exit_code == 0, result.output
    async with browse(file=tmp_path / "one.duckdb") as user:
        assert "no families" in user.sees
        await user.press("2", "enter", "v", "o", "y")
        assert "no families" in user.sees
        await user.go_to("alone")
        await user.press("plus", "right", "d", "enter")
        assert "No domain" in user.sees
        assert "MKTAYIAKQR" in user.sees


async def test_headers_are_shown_as_typed_but_cannot_steer_the_terminal(browse, sql, largest):
    header = "[acyl-carrier-protein] [/b] :smile:"
    sql("UPDATE protein_records SET description = ?", f"{header}\x1b[2J")
    sql("UPDATE family_summaries SET label = ?", f"{header}\x1b[2J")
    async with browse((200, 30)) as user:
        for key in ("2", "enter", "v", "escape", "enter"):
            await user.press(key)
            assert header in user.sees
            assert "\x1b" not in user.sees


async def test_without_colour_domains_and_the_cursor_still_show(browse, sql, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    [(sure,)] = sql("SELECT arg_max(family, n_domains) FROM families WHERE confidence > 0.7")  # Others are not filled.
    async with browse(start=Link("family", sure)) as user:
        styles = [segment.style for strip in user.strips for segment in strip]
        assert all(colour is None or colour.is_default for style in styles for colour in (style.color, style.bgcolor))
        assert sum(bool(style.reverse) for style in styles) > 8
        assert "▌" in user.sees


async def test_any_theme_and_any_size_can_draw_every_page(browse, largest):
    async with browse((30, 10), start=Link("family", largest)) as user:
        await user.press("a", "t", "b", "t", "c", "m", "enter", "3", "tab", "1", "2")
        assert user.app.theme == "terminal"
        await user.pilot.resize_terminal(100, 30)
        await user.press("enter")
        assert largest in user.lines[1]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["absent.duckdb"], "does not exist"),
        (["demo.duckdb", "nothing"], "no protein 'nothing'"),
        (["demo.duckdb"], "needs a terminal"),
    ],
)
def test_the_command_refuses_in_plain_words(path, arguments, words):
    result = CliRunner().invoke(main, ["browse", *arguments], catch_exceptions=False)
    assert result.exit_code == 1
    assert words in result.stderr


def test_an_unfinished_database_is_not_opened(sql):
    sql("UPDATE releases SET finished_at = NULL")
    assert "unfinished" in CliRunner().invoke(main, ["browse", "demo.duckdb"]).stderr
