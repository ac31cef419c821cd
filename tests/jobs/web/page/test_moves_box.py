"""Typing and pasting positions."""

from playwright.sync_api import expect

from browsing import (
    address,
    button,
    cell,
    expect_discs,
    expect_game,
    expect_headline,
    expect_moves,
    grid_of,
    marked,
    moves_box,
    paste,
    type_moves,
)
from c4solver import Position


def framed(moves):
    rows = [f"| {' '.join(row)} |" for row in Position.from_moves(moves).rows()]
    return "\r\n".join(["My game", "+---------------+", *rows, "+---------------+", "  1 2 3 4 5 6 7", ""])


def test_each_paste_replaces_the_last_and_keeps_its_line_breaks(visit, c4book):
    page = visit()
    moves_box(page).click()
    paste(page, framed("445"))
    expect_discs(page, grid_of("445"))
    paste(page, c4book("solve", "44453").stdout)
    expect_discs(page, grid_of("44453"))
    paste(page, "d, d, e, c")
    expect_moves(page, "4453")
    paste(page, "12")
    expect_moves(page, "12")
    button(page, "Undo").click()
    expect_moves(page, "4453")


def test_the_pages_own_address_can_be_pasted_anywhere(visit):
    page = visit("?pos=444&game=4453627&mode=review")
    copied, wanted = page.url, address(page)
    button(page, "Reset").click()
    button(page, "Analyse").click()
    paste(page, f"{copied}\n")
    expect_game(page, "4453627")
    assert address(page) == wanted


def test_a_pasted_impossible_board_is_put_on_the_board_to_be_mended(visit):
    page = visit()
    paste(page, "\n".join(["......."] * 4 + ["...o...", "....x.."]))
    expect_headline(page, "Not a possible board yet")
    assert marked(page, "fault") == [[4, 2]]
    cell(page, 4, 1).click()
    expect_headline(page, "Yellow to move")


def test_what_cannot_be_read_is_explained_to_a_player_and_changes_nothing(visit):
    page = visit("?pos=44")
    for text, message in [
        ("1111111", "Move 7 cannot be played: column 1 is full."),
        ("3042", "There is no column 0: the columns here are 1 to 7."),
        ("448", 'Move 3 cannot be played: "8" is not a column from 1 to 7.'),
        ("12121212", "Move 8 cannot be played: the game is over by then."),
        ("4" * 5000, "That is too long to be a position."),
    ]:
        type_moves(page, text)
        expect(page.get_by_role("alert")).to_have_text(message)
        expect(moves_box(page)).to_have_value(text)
        expect_moves(page, "44")
    button(page, "Undo").click()
    expect(page.get_by_role("alert")).to_be_hidden()
    expect(moves_box(page)).to_have_value("4")
