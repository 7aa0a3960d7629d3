import sys

from everestdb.cli import progress
from everestdb.events import Notice, StageAdvanced, StageFinished, StageStarted

EVENTS = [Notice("Read [/a].faa"), StageStarted("Comparing", 2, 9), StageAdvanced(0.5), StageFinished(3725)]


def show(capsys):
    with progress.showing_progress() as listener:
        for event in EVENTS:
            listener(event)
    return capsys.readouterr().err


def test_a_log_gets_plain_lines_and_occasional_progress(capsys, monkeypatch):
    assert show(capsys) == "Read [/a].faa\n[2/9] Comparing\n[2/9] Comparing: done in 1 h 2 min\n"
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LOG_LINES", -1)
    assert "[2/9] Comparing: 50%\n" in show(capsys)


def test_a_terminal_gets_a_bar_with_the_time_left(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    shown = show(capsys)
    assert "Read [/a].faa" in shown and "━" in shown and "left" in shown
