"""The stand-alone checker must believe no strategy that can be beaten, and must show the game that beats it."""

import ast
import itertools
import random
import re
import subprocess
import sys
from collections import Counter

import pytest

import c4book
import naive
from c4book.certificates.check import Strategy, check
from c4book.certificates.folder import CHECKER
from c4solver import Position, Solver

# Late positions, whose strategies have several lines and are played out in milliseconds.
STARTS = [
    "121176541441241664727742",
    "226765433224164335554315",
    "774644751563765425471132",
    "7747656223537627572261655",
]
# Red makes two threats along the bottom row, of which Yellow can block one.
BY_HAND = "board 7x6\nfirst Red\nstart 4455\nclaim Red wins\n4455 3\n"


@pytest.fixture(scope="module")
def strategies(tmp_path_factory):
    folder = tmp_path_factory.mktemp("strategies")
    for start in STARTS:
        c4book.certify(start, folder / start, memory="16MB")
    return sorted(folder.glob("*/*.txt"))


@pytest.fixture
def saved(tmp_path):
    files = (tmp_path / f"{number}.txt" for number in itertools.count())

    def save(text):
        (file := next(files)).write_bytes(text.encode())
        return file

    return save


def size_of(strategy):
    return len(strategy.board.columns), len(strategy.board.columns[0])


def is_unbeaten(strategy, game, seen):
    """Whether the player keeps the claim after every reply, by the naive rules."""
    width, height = size_of(strategy)
    board = naive.board_of(game, width)
    if naive.discs(board) == width * height:
        return not strategy.must_win
    if len(game) % 2 == strategy.side:
        move = strategy.move(game)
        return naive.play(board, int(move) - 1, height)[1] or is_unbeaten(strategy, game + move, seen)
    if board in seen:
        return True
    seen.add(board)
    columns = [column for column in range(width) if len(board[column]) < height]
    return all(not naive.play(board, c, height)[1] and is_unbeaten(strategy, f"{game}{c + 1}", seen) for c in columns)


def assert_beats(game, strategy):
    """The game keeps to the strategy, and by the naive rules ends in a loss, or in a draw where a win was due."""
    (width, height), fours = size_of(strategy), []
    board = ("",) * width
    for move in game:
        board, four = naive.play(board, int(move) - 1, height)
        fours.append(four)
    assert max(map(len, board)) <= height
    assert not any(fours[:-1])
    assert len(game) % 2 == strategy.side if fours[-1] else strategy.must_win and len(game) == width * height
    last_turn = len(game) - 1 - (len(game) - 1 - strategy.side) % 2
    assert last_turn < len(strategy.start) or strategy.move(game[:last_turn]) == game[last_turn]


def changed(text, kind, chance):
    """The text with one change, and a position that the strategy then leads into, by a changed move."""
    head, body = text.rsplit("\n\n", 1)
    lines = [line.split() for line in body.splitlines()]
    line, charted = chance.choice(lines), chance.choice([line for line in lines if line[2:]])
    if kind == "a move altered":
        line[1] = chance.choice([move for move in "1234567" if move != line[1] and line[0].count(move) < 6] or line[1])
        line[2:] = ["/".join("".join(chance.choices("258", k=6 - "".join(line[:2]).count(c))) for c in "1234567")]
    elif kind == "a line dropped":
        lines.remove(line)
    elif kind == "a chart weakened":
        charted[2] = re.sub(r"\d", lambda rank: chance.choice([rank[0], rank[0], str(9 - int(rank[0]))]), charted[2])
    elif kind == "a stronger claim":
        swap = {"Red wins": "Yellow does not lose", "Yellow wins": "Red does not lose", "does not lose": "wins"}
        head = re.sub("|".join(swap), lambda found: swap[found[0]], head)
        del lines[chance.randrange(len(lines) + 1) :]
    else:
        board, old, new = chance.choice([("8x6", "$", "/282828"), ("7x7", "/|$", r"5\g<0>")])
        head = head.replace("7x6", board)
        lines = [[*own[:2], *(re.sub(old, new, chart) for chart in own[2:])] for own in lines]
    return f"{head}\n\n" + "".join(" ".join(own) + "\n" for own in lines), "".join(line[:2])


def test_a_thousand_broken_strategies_are_each_beaten_and_none_that_is_refuted_passes(strategies, saved):
    chance, plain, beaten, passed = random.Random(1988), Solver("16MB", plain=True), Counter(), Counter()
    kinds = ["a move altered", "a line dropped", "a chart weakened", "a stronger claim", "another board"]
    tried = set()
    while beaten.total() < 1000:
        kind = chance.choice(kinds)
        text, altered = changed(chance.choice(strategies).read_text(), kind, chance)
        if text in tried:
            continue
        tried.add(text)
        strategy = Strategy(file := saved(text))
        try:
            check(file)
        except ValueError as fault:
            assert_beats(re.match(r"the game (\d+) ", str(fault))[1], strategy)
            beaten[kind] += 1
            continue
        passed[kind] += 1
        assert kind != "a stronger claim"
        if kind == "a move altered":
            position = Position.from_moves(altered)
            assert position.finished or -plain.score(position) >= strategy.must_win
        if passed[kind] <= 3 and kind != "another board":  # There the naive games would be too many.
            assert is_unbeaten(strategy, strategy.start, set())
    assert min(beaten[kind] for kind in kinds) >= 3
    assert passed.total() > 0  # Some changes do no harm, and the checker can tell.


def test_the_player_keeps_each_claim_against_every_reply_and_in_the_mirror(strategies):
    for file in strategies:
        strategy = Strategy(file)
        assert check(file).startswith(f"On 7x6, where Red begins, after {strategy.start}: ")
        assert is_unbeaten(strategy, strategy.start, set())
        assert is_unbeaten(strategy, strategy.start.translate(str.maketrans("1234567", "7654321")), set())


@pytest.mark.parametrize(
    ("moves", "cause"),
    [
        ("4456", "starts after 4455"),
        ("44553", "not the strategy's turn"),
        ("445511", "move 5 left"),
        ("4455x", "move 5"),
    ],
)
def test_the_player_refuses_a_game_that_is_not_its_own(saved, moves, cause):
    with pytest.raises(ValueError, match=cause):
        Strategy(saved(BY_HAND)).move(moves)


@pytest.mark.parametrize(
    "text",
    [BY_HAND, "\ufeff" + BY_HAND.replace("\n", "\r\n"), "# Mine\n\n" + BY_HAND.upper().replace(" ", "\t") + " \n\n"],
    ids=["clean", "BOM and CRLF", "comment, capitals and tabs"],
)
def test_a_strategy_is_read_as_people_save_it(saved, text):
    assert check(saved(text)) == "On 7x6, where Red begins, after 4455: Red wins, by playing 3."


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "begins with the four lines"),
        (BY_HAND.replace("7x6", "0x0"), "no 0x0 board"),
        (BY_HAND.replace("start 4455", "start 1212121"), "the game is over"),
        (BY_HAND.replace("start 4455", "start 12121212"), "move 8 of 12121212 is not legal"),
        (BY_HAND + "444444 4\n", "line 6: move 7 of 4444444 is not legal"),
        (BY_HAND + "3344 5\n4433 1\n", "line 6: an earlier line is for the same position"),
        (BY_HAND + "44 4 5/5\n", "line 6: the chart does not have a digit for each"),
        (BY_HAND + "44\n", "line 6: a line has the moves so far"),
        (BY_HAND.replace("first Red", "first Yellow"), "beats the strategy"),
    ],
)
def test_a_fault_is_named(saved, text, cause):
    with pytest.raises(ValueError, match=cause):
        check(saved(text))


def test_the_checker_is_short_and_needs_only_the_standard_library():
    source = CHECKER.read_text()
    imports = [node for node in ast.walk(ast.parse(source, feature_version=(3, 10))) if "Import" in type(node).__name__]
    modules = {getattr(node, "module", None) or node.names[0].name for node in imports}
    assert {module.partition(".")[0] for module in modules} <= sys.stdlib_module_names
    assert len(source.splitlines()) <= 200


def test_the_script_checks_every_strategy_beside_it_and_exits_1_on_a_fault(saved, tmp_path):
    (script := tmp_path / "check.py").write_bytes(CHECKER.read_bytes())

    def run():
        return subprocess.run([sys.executable, "-I", "-S", script], capture_output=True, text=True)

    assert run().returncode == 2
    saved(BY_HAND)
    assert (run().returncode, run().stderr) == (0, "")
    saved(BY_HAND.replace("4455 3", "4455 4"))
    done = run()
    assert done.returncode == 1
    assert re.fullmatch(r"PROVEN 0.txt: .*\nFAULT 1.txt: the game 44554\d+ beats the strategy.*\n", done.stdout)
