import logging
import re
import sys
import time

import pytest

from c4jobs.progress import _Stage, format_duration, progress_display


@pytest.mark.parametrize(
    ("seconds", "text"), [(4.24, "4.2 s"), (59.97, "1 min 00 s"), (185, "3 min 05 s"), (94200, "26 h 10 min")]
)
def test_durations_read_naturally(seconds, text):
    assert format_duration(seconds) == text


def lines_for(steps, monkeypatch, capsys):
    """What is printed for these (second, done) of a stage with 10,000 positions."""
    now = [0.0]
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    with progress_display() as progress:
        for now[0], done in steps:
            progress("prove", done, 10000)
    output = capsys.readouterr()
    assert output.out == ""
    return [line.removeprefix("prove: ") for line in output.err.splitlines()]


def test_without_a_terminal_there_are_few_plain_lines_and_resumed_work_is_not_in_the_rate(monkeypatch, capsys):
    steps = [(0, 5000), (1, 5100), (10, 6000), (11, 6100), (25, 10000), (26, 10000)]
    assert lines_for(steps, monkeypatch, capsys) == [
        "5,000 of 10,000 positions",
        "6,000 of 10,000 positions, 100/s, 40.0 s left",
        "10,000 of 10,000 positions, 200/s, took 25.0 s",
    ]


def test_the_wait_for_the_first_step_is_no_basis_for_the_time_left(monkeypatch, capsys):
    assert lines_for([(0, 0), (20, 1), (21, 501), (30, 5001)], monkeypatch, capsys)[1:] == [
        "1 of 10,000 positions, 20.0 s so far",
        "5,001 of 10,000 positions, 500/s, 10.0 s left",
    ]


def test_work_that_has_stalled_shows_for_how_long_and_no_time_left(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    stage = _Stage("prove", "positions", 0, 1000)
    for now[0] in range(1, 11):
        stage.update(10 * now[0], 1000)
    assert str(stage).endswith("1 min 30 s left")
    now[0] = 40
    assert str(stage) == "100 of 1,000 positions, nothing new for 30.0 s"


def test_a_long_step_does_not_look_stalled(monkeypatch, capsys):
    monkeypatch.setattr("c4jobs.progress._QUIET_SECONDS", 0.01)
    shown, deadline = "", time.monotonic() + 60
    with progress_display() as progress:
        progress("prove", 0, None)
        while "so far" not in shown and time.monotonic() < deadline:
            time.sleep(0.05)
            shown += capsys.readouterr().err
    assert re.search(r"prove: 0 positions, [\d.]+ s so far", shown)


def test_a_terminal_gets_a_bar_with_notices_above_it(monkeypatch, capsys):
    now = [0.0]
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "100")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(logging.getLogger("c4book"), "handlers", [handler := logging.StreamHandler()])
    with progress_display("rows") as progress:
        for now[0], done in [(0, 0), (1, 10), (9, 50)]:
            progress("label", done, 100)
        logging.getLogger("c4book").warning("line 3: [bad]")
    shown = capsys.readouterr().err
    assert re.search(r"label .*━.*50 of 100 rows, 5.0/s, 10.0 s left", shown)
    assert "\x1b[2Kline 3: [bad]\n" in shown
    assert handler.stream is sys.stderr
