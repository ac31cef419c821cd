import random
import re
from itertools import islice
from pathlib import Path

import pytest

import c4book
from c4book.certificates.check import Strategy, check
from c4book.certificates.choosing import FalseClaimError
from c4book.certificates.claims import Claim
from c4book.certificates.making import add_strategies
from c4book.first_moves import PUBLISHED_OUTCOMES, FirstMove, claims_about
from c4book.progress import no_progress
from c4solver import STANDARD, Colour, GameOverError, InputError, Outcome, Position, Solver, read_position
from careful_games import late_positions

WON = "4153"
LATE = "44444156666222242627"


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    c4book.certify(WON, folder := tmp_path_factory.mktemp("certificates") / "won", cpus=1, memory="64MB")
    return folder


def test_the_bytes_depend_neither_on_the_cores_nor_on_the_table(certificate, tmp_path):
    c4book.certify(WON, tmp_path / "again", cpus=3, memory="100KB")
    assert contents(tmp_path / "again") == contents(certificate)
    lines = re.findall(r"^(\d+) \d", (certificate / "after-4153-red-wins.txt").read_text(), re.MULTILINE)
    assert lines[0] == WON
    assert lines == sorted(lines, key=len)
    assert 8 < len(lines) < 200  # Leaves that were only the search's plans would take thousands.


@pytest.mark.parametrize(("board", "games"), [("7x6", 60), ("10x6", 30)])
def test_any_position_gets_the_strategies_for_its_outcome(tmp_path, board, games):
    plain, outcomes = Solver("16MB", plain=True), set()
    for moves, position in islice(late_positions(board, most_empty=18, seed=3), games):
        written = c4book.certify(moves, tmp_path / moves, board=board, memory="16MB")
        outcomes.add(outcome := plain.outcome(position))
        mover, other = ("Yellow", "Red") if len(moves) % 2 else ("Red", "Yellow")
        promises = {
            Outcome.WIN: [f"{mover} wins"],
            Outcome.LOSS: [f"{other} wins"],
            Outcome.DRAW: ["Red does not lose", "Yellow does not lose"],
        }[outcome]
        for own, promise in zip(written, promises, strict=True):
            said = check(tmp_path / moves / own.claim.file_name)
            assert said.startswith(f"On {board}, where Red begins, after {moves}: {promise}")
    assert len(outcomes) == 3 or (len(outcomes), board) == (2, "10x6")  # Random games so wide are seldom drawn.


def test_a_grid_that_yellow_began_keeps_its_colours(tmp_path):
    setup = read_position(Position.from_moves("4455").rows(Colour.YELLOW), to_move="yellow")
    [written] = c4book.certify(setup, tmp_path / "new")
    assert re.match(
        r"On 7x6, where Yellow begins, after \d+: Yellow wins", check(tmp_path / "new" / written.claim.file_name)
    )


def test_the_1988_result_is_five_claims():
    claims = claims_about([FirstMove(column, outcome, 0, 0) for column, outcome in PUBLISHED_OUTCOMES.items()])
    assert list(map(str, claims)) == [
        "Red wins",
        "After 3, Red does not lose",
        "After 3, Yellow does not lose",
        "After 2, Yellow wins",
        "After 1, Yellow wins",
    ]


def test_a_false_claim_has_no_strategy(solver):
    with pytest.raises(FalseClaimError):
        add_strategies({}, [Claim(STANDARD, LATE, Colour.YELLOW, True)], solver, 1, no_progress)


def test_a_finished_game_has_no_certificate(tmp_path):
    with pytest.raises(GameOverError):
        c4book.certify("1212121", tmp_path / "new")


def test_an_interrupted_run_leaves_the_old_certificate_and_nothing_else(tmp_path):
    def interrupt(stage, done, total):
        if done:
            raise KeyboardInterrupt

    c4book.certify("4455", tmp_path / "own")
    before = contents(tmp_path / "own")
    with pytest.raises(KeyboardInterrupt):
        c4book.certify(LATE, tmp_path / "own", force=True, progress=interrupt)
    assert (list(tmp_path.iterdir()), contents(tmp_path / "own")) == ([tmp_path / "own"], before)


def test_only_a_certificate_is_replaced_and_only_by_force(tmp_path, monkeypatch):
    (folder := tmp_path / "own").mkdir()
    c4book.certify("4455", folder)
    with pytest.raises(InputError, match="--force"):
        c4book.certify("3344", folder)
    c4book.certify("3344", folder, force=True)
    assert sorted(contents(folder)) == ["after-3344-red-wins.txt", "check.py"]
    assert list(tmp_path.iterdir()) == [folder]
    (folder / "notes.txt").write_text("mine")
    monkeypatch.chdir(tmp_path)
    refusals = {
        "own": "holds notes.txt",
        "own/notes.txt": "not a folder",
        "own/notes.txt/new": "cannot write",
        ".": "in use",
    }
    for target, cause in refusals.items():
        with pytest.raises(InputError, match=cause):
            c4book.certify("4455", target, force=True)
    assert len(contents(folder)) == 3


def test_check_runs_our_checker_and_never_the_folders(tmp_path, monkeypatch):
    c4book.certify("4455", tmp_path / "own")
    monkeypatch.chdir(tmp_path / "own")
    assert c4book.check(".").passed
    for name in ("check.py", "argparse.py"):
        Path(name).write_text("open('was run', 'w'); raise SystemExit(0)")
    strategy = Path("after-4455-red-wins.txt")
    strategy.write_text(strategy.read_text().replace("claim Red", "claim Yellow"))
    report = c4book.check(".")
    assert (report.passed, Path("was run").exists()) == (False, False)
    assert "beats the strategy" in report.findings[0].detail
    assert "not the checker that ships" in report.not_covered[-1]
    strategy.unlink()
    assert not c4book.check(".").passed


@pytest.mark.parametrize("level", ["random", "easy"])
def test_the_manuals_kaggle_agent_beats_an_opponent(certificate, level):
    manual = (Path(__file__).parents[3] / "docs/certificates.md").read_text()
    source = re.search(r"^def kaggle_agent.*?return agent\n", manual, re.MULTILINE | re.DOTALL)[0]
    exec(source, defined := {})
    strategy, analyst = Strategy(certificate / "after-4153-red-wins.txt"), c4book.Analyst()
    agent, configuration = defined["kaggle_agent"](strategy), {"columns": 7, "rows": 6, "inarow": 4}
    for seed in range(20):
        position, chance = Position.from_moves(WON), random.Random(seed)
        while not position.finished:
            observation = {
                "board": [".xo".index(cell) for cell in "".join(position.rows())],
                "mark": 1 + position.ply % 2,
            }
            if position.ply % 2 == 0:
                column = agent(observation, configuration) + 1
            elif level == "random":
                column = chance.choice(position.legal_columns)
            else:
                column = analyst.move(observation, level, seed=seed)
            position = position.play(column)
        assert (position.won, position.ply % 2) == (True, 1)
