import re
import sys
import time

import pytest

from c4jobs.progress import format_duration, progress_display


@pytest.mark.parametrize(
    ("seconds", "text"), [(4.24, "4.2 s"), (59.97, "1 min 00 s"), (185, "3 min 05 s"), (94200, "26 h 10 min")]
)
def test_durations_read_naturally(seconds, text):
    assert format_duration(seconds) == text


def test_without_a_terminal_there_are_few_plain_lines_and_resumed_work_is_not_in_the_rate(monkeypatch, capsys):
    now = [0.0]
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    with progress_display() as progress:
        for now[0], done in [(0, 5000), (1, 5100), (10, 6000), (11, 6100), (50, 10000), (51, 10000)]:
            progress("prove", done, 10000)
        progress("label", 0, None)
    assert capsys.readouterr() == (
        "",
        "prove: 5,000 of 10,000 positions\n"
        "prove: 6,000 of 10,000 positions, 100/s, 40.0 s left\n"
        "prove: 10,000 of 10,000 positions, 100/s, took 50.0 s\n"
        "label: 0 positions\n",
    )


def test_a_terminal_gets_a_bar_with_the_stage_rate_and_time_left(monkeypatch, capsys):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "100")
    with progress_display("rows") as progress:
        progress("label", 0, 100)
        progress("label", 50, 100)
    assert re.search(r"label .*━.*50 of 100 rows, [\d,.]+/s, .* left", capsys.readouterr().err)
