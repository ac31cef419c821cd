import numpy as np
import pytest

from c4solver import Colour, ImpossibleBoardError, InputError, NotationError, Position, WrongSizeError, read_position
from spellings import GRIDS, boxed, cells_after, drawn, flat, planes, up_columns

ROWS = cells_after([4, 4, 5])
LEVEL = cells_after([4, 4, 5, 3])
DOTS = drawn(ROWS) + "\n"
UCI = drawn([up_columns(ROWS)], "bxo", ",")
KEYCAPS = " ".join(f"{column}\ufe0f\u20e3" for column in range(1, 8))


@pytest.mark.parametrize(
    "written",
    [
        *(DOTS, DOTS.upper(), DOTS.replace("\n", "\r\n"), DOTS.replace("\n", "\n\n"), repr(DOTS), " ".join(DOTS)),
        *(
            drawn(ROWS, symbols)
            for symbols in (".RY", "_xo", "-XO", "*xo", "·rb", "⬛🔵🔴", "🟦🔴🟡", "⚪🟢🟣", "⬜❌⭕")
        ),
        drawn(ROWS, [":black_large_square:", ":large_blue_circle:", ":red_circle:"], " "),
        *(drawn(ROWS, symbols, " ") for symbols in ("ORY", "·●○", ["-0.", "+1", "-1."], ["0E+00", "1e0", "2.0E+00"])),
        *("|" + drawn(ROWS, " XO", gap, "|\n|") + "|" for gap in ("", " ")),
        *(drawn(ROWS, symbols) for symbols in ("ORB", "⭕🔴🟡", "⭕🔴🔵", "🔘🔴🟡", "▫🔴🔵", "•xo")),
        *(drawn(ROWS, " XO", gap) for gap in ("|", " | ")),
        " " + drawn(ROWS, " XO", " | ", f" \n{'-' * 27}\n ") + " ",
        "╔═══════╗\n║" + drawn(ROWS, " XO", "", "║\n║") + "║\n╚═══════╝",
        *(f"{line}\n{DOTS}{line}" for line in ("v v v v v v v", "⬇" * 7, "*" * 9, "#" * 9, "①②③④⑤⑥⑦", "🇦🇧🇨🇩🇪🇫🇬")),
        drawn(ROWS, ["<:empty:123>", "<:red:456>", "<:yellow:789>"]),
        drawn(ROWS, ["[ ]", "[X]", "[O]"]),
        f"\ufeff{DOTS}",
        drawn(ROWS, "012", ";") + "\n;;;;;;\n",
        drawn(ROWS, ["0.000000000000000000e+00", "1.000000000000000000e+00", "2.000000000000000000e+00"], " "),
        "My game\n+-------+\n" + "".join(f"|{row}|\n" for row in DOTS.split()) + " 1234567\n",
        f"```text\n{DOTS}-------\n0123456\n```",
        f"{drawn(ROWS, '⚪🔴🟡')}\n{KEYCAPS}\n🔴 Alice against 🟡 Bob",
        "|1|2|3|4|5|6|7|\n|---|---|---|---|---|---|---|\n| " + drawn(ROWS, " XO", " | ", " |\n| ") + " |",
        "\n".join(f"Row {depth}: {drawn([row], gap=' ')}" for depth, row in enumerate(ROWS)),
        "\n".join(f"|{drawn([row], ' XO', '|')}| {6 - depth}" for depth, row in enumerate(ROWS)),
        ",0,1,2,3,4,5,6\n" + "\n".join(f"{depth},{drawn([row], '012', ',')}" for depth, row in enumerate(ROWS)),
        f"  0   1   2   3   4   5   6\n{boxed(ROWS)}",
        *(np.array(ROWS), np.array(flat(ROWS), float), np.array([ROWS]), repr(np.array(ROWS, np.int8))),
        *(f"tensor({np.array(ROWS, float).tolist()})", [list(row) for row in DOTS.split()]),
        *(UCI, f"{UCI},win", UCI.upper().replace(",", ";"), f"a1,a2,class\n{UCI},draw\n", UCI.split(",")),
    ],
    ids=lambda written: str(written)[-30:],
)
def test_every_drawing_of_445_is_that_position(written):
    assert read_position(written).position == Position.from_moves("445")


def test_the_published_uci_rows_are_read_up_each_column():
    for moves, row in {
        "44444433": "bbbbbb bbbbbb xobbbb xoxoxo bbbbbb bbbbbb bbbbbb win",
        "44444412": "xbbbbb obbbbb bbbbbb xoxoxo bbbbbb bbbbbb bbbbbb loss",
        "11111122": "xoxoxo xobbbb bbbbbb bbbbbb bbbbbb bbbbbb bbbbbb draw",
    }.items():
        assert read_position(row).position == Position.from_moves(moves)


def test_ralls_grid_has_x_to_move_with_one_o_more():
    setup = read_position(drawn(ROWS, ".ox"))
    assert (setup.position, setup.to_move, setup.first) == (Position.from_moves("445"), Colour.RED, Colour.YELLOW)


def test_with_equal_counts_red_moves_unless_something_says_otherwise():
    assumed = read_position(board := drawn(LEVEL))
    assert (assumed.position, assumed.to_move, assumed.turn_assumed) == (Position.from_moves("4453"), Colour.RED, True)
    titled = [f"O to move\n{board}", f"{board}\nYellow's turn!", f"Blue to play\n{drawn(LEVEL, '⚪🔴🔵')}"]
    for told in (read_position(board, to_move="O"), *map(read_position, titled)):
        assert (told.to_move, told.turn_assumed, told.position.rows(told.first)) == ("yellow", False, board.split())
    assert read_position(f"Last move: O\n{board}").to_move is Colour.RED


@pytest.mark.parametrize("title", ["Next move: O", "**Yellow** to move", "to_move=O"])
def test_a_title_sets_the_turn_however_it_is_set_off(title):
    assert read_position(f"{title}\n{drawn(LEVEL)}").to_move is Colour.YELLOW


@pytest.mark.parametrize("title", ["Previous turn: O", "O's turn is over", "X: Ann, O: Bob. Your move", "Your turn, X"])
def test_a_title_that_gives_yellow_no_turn_leaves_it_to_red(title):
    assert read_position(f"{title}\n{drawn(LEVEL)}").position == Position.from_moves("4453")


@pytest.mark.parametrize("title", ["Your turn, O", "🟡 Bob's turn", "Last move: X", "O began", "Yellow is next"])
def test_red_is_not_assumed_against_a_title_unless_the_board_settles_it(title):
    with pytest.raises(NotationError, match="may mean that it is not Red's turn"):
        read_position(f"{title}\n{drawn(LEVEL)}")
    assert read_position(f"{title}\n{drawn(LEVEL)}", to_move="yellow").to_move is Colour.YELLOW
    for moves in ("445", "12121232"):
        board = drawn(cells_after(map(int, moves)))
        assert read_position(f"{title}\n{board}").position == Position.from_moves(moves)


@pytest.mark.parametrize("symbols", ["-xo", "_xo", "*xo", " xo"])
def test_empty_rows_are_no_frame_when_the_others_are_full(symbols):
    board = "|" + drawn(cells_after(range(1, 8)), symbols, "|", "|\n|") + "|"
    assert read_position(board).position == Position.from_moves("1234567")


@pytest.mark.parametrize("labels", ["1234567890", "123456789🔟", "0123456789"])
def test_ten_columns_may_have_a_character_each_for_labels(labels):
    written = f"{drawn(cells_after([10, 1], '10x6'))}\n{labels}"
    assert read_position(written, board="10x6").position == Position.from_moves("ja", "10x6")


def test_no_other_order_is_advised_for_cells_that_no_order_could_mend():
    with pytest.raises(ImpossibleBoardError) as caught:
        read_position(np.array(ROWS) - 1)
    assert caught.value.remedy is None


def test_of_two_other_colours_neither_is_taken_to_have_begun():
    with pytest.raises(NotationError, match="🔵 is read as red") as caught:
        read_position(drawn(LEVEL, "⚪🟢🔵"))
    assert caught.value.remedy.setting == "to_move"
    assert read_position(drawn(LEVEL, "⚪🟢🔵"), to_move="yellow").position == Position.from_moves("4453")


@pytest.mark.parametrize(
    ("written", "notation"),
    [
        (ROWS[::-1], "bottom-first"),
        (drawn(ROWS[::-1]), "bottom-first"),
        (up_columns(ROWS), "columns"),
        (np.array(ROWS)[::-1].T, "columns"),
        (planes(ROWS, first=2), "planes"),
        (np.moveaxis(planes(ROWS, first=2), 0, 2), "planes"),
    ],
)
def test_another_order_is_never_guessed_but_is_named(written, notation):
    with pytest.raises(InputError) as caught:
        read_position(written)
    assert caught.value.remedy[:2] == ("notation", notation)
    setup = read_position(written, notation=notation)
    assert (setup.position, setup.notation) == (Position.from_moves("445"), notation)


def test_the_side_with_more_discs_cannot_hold_the_movers_plane():
    assert read_position(planes(ROWS), notation="red-planes").position == Position.from_moves("445")
    with pytest.raises(ImpossibleBoardError, match="cannot be Red's turn"):
        read_position(planes(ROWS), notation="planes")


@pytest.mark.parametrize("name", ["dots", "arguments", "blue", "dashes", "boxed", "labelled", "lists", "numpy floats"])
@pytest.mark.parametrize("board", ["7x7", "7x5", "8x7", "10x6"])
def test_a_grid_of_another_size_is_refused_with_the_board_that_reads_it(name, board):
    written = GRIDS[name][0](cells_after([4, 4, 5], board))
    with pytest.raises(WrongSizeError, match=f'board="{board}"') as caught:
        read_position(written)
    assert read_position(written, board=caught.value.size).position == read_position("dde", board=board).position


@pytest.mark.parametrize(
    ("written", "message"),
    [
        (DOTS.replace("xx.", "xx"), "line 6 of the grid has 6 cells"),
        (DOTS.replace("o", "q"), 'line 5 of the grid has "q"'),
        (f"{DOTS}..pq...", 'line 7 of the grid has "p"'),
        (f"{DOTS}..xo... was played", "line 7 of the grid"),
        (f"{DOTS}and then\n{DOTS}", "line 7 of the grid"),
        (f"{DOTS}12345678", "labels for 8 columns"),
        (f"Connect 5\n{DOTS}", "four in a row"),
        (DOTS.replace("o", "0"), 'both "." and "0"'),
        (drawn(ROWS, "⚪🔴🟡").replace("🔴⚪", "🔴🔵"), "more than two colours"),
        (drawn(ROWS, "012", " ").replace("1 1", "11"), 'has "11"'),
        (str(flat(ROWS)[1:]), "41 cells"),
        ([7, *flat(ROWS)[1:]], 'holds "7"'),
        ([[0] * 7, [0]], "differ in length"),
        (np.zeros((3, 6, 7)), r"shape \(3, 6, 7\)"),
        ("x\n" * 4000, "at most 200 lines"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_what_is_no_grid_gets_its_cause_named(written, message):
    with pytest.raises(InputError, match=message):
        read_position(written)


def test_a_notation_that_is_named_is_the_only_one_tried():
    for written, notation in ((DOTS, "moves"), ("445", "grid"), (DOTS, "planes"), ("445", "fen")):
        with pytest.raises(InputError):
            read_position(written, notation=notation)
