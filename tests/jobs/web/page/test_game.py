"""The played game, its side lines, Undo and the address: no action loses a move."""

import pytest
from playwright.sync_api import expect

from browsing import (
    address,
    button,
    cell,
    column,
    expect_discs,
    expect_game,
    expect_headline,
    expect_moves,
    grid_of,
    marked,
    move,
    query_of,
    radio,
    type_moves,
)
from c4solver import Colour

GAME = "4453627"
REVIEW_AT_MOVE_2 = "?pos=44&rest=53627&mode=review"


def expect_grades(page):
    expect_game(page, GAME)
    expect(move(page, 3)).to_have_accessible_name("Move 3, Red in column 5: loses")
    expect(page.locator("#review-summary")).to_have_text("2 moves changed the result.")


def test_undo_redo_the_arrow_keys_and_back_all_retrace_the_moves(visit):
    page = visit()
    column(page, 4).click()
    page.keyboard.type("453")
    expect_moves(page, "4453")
    button(page, "Undo").click()
    expect_moves(page, "445")
    button(page, "Redo").click()
    expect_moves(page, "4453")
    button(page, "Reset").click()
    expect_moves(page, "")
    page.go_back()
    expect_moves(page, "4453")
    page.keyboard.press("ArrowLeft")
    expect_moves(page, "445")
    page.reload()
    button(page, "Next move").click()
    expect_moves(page, "4453")


def play_another_column(page):
    column(page, 4).click()
    expect_moves(page, "444")


def follow_the_best_line(page):
    page.get_by_role("group", name="Best line").get_by_role("button").nth(1).click()
    expect_moves(page, "4444")


def load_another_move(page):
    type_moves(page, "441")
    expect_moves(page, "441")


def let_the_computer_move(page):
    button(page, "Play").click()
    radio(page, "Against", "Perfect").click()
    radio(page, "You play", "Yellow").click()
    expect_moves(page, "444")
    button(page, "Review").click()


@pytest.mark.parametrize("stray", [play_another_column, follow_the_best_line, load_another_move, let_the_computer_move])
def test_leaving_the_game_makes_a_side_line_and_one_click_leads_back(visit, stray):
    page = visit(f"?pos={GAME}&mode=review")
    move(page, 2).click()
    stray(page)
    expect_grades(page)
    side_line = address(page)["pos"]
    page.goto(page.url.replace("?", "?copied&"))  # Another address, for which the browser's history holds nothing.
    expect_moves(page, side_line)
    button(page, "Back to the game").click()
    expect_moves(page, "44")
    expect_grades(page)
    page.get_by_role("list", name="Side line 1").get_by_role("button").last.click()
    expect_moves(page, side_line)


def test_the_move_that_was_played_and_loading_the_same_moves_stay_on_the_game(visit):
    page = visit(REVIEW_AT_MOVE_2)
    column(page, 5).click()
    button(page, "Load").click()
    expect_grades(page)
    assert address(page) == {"pos": "445", "rest": "3627", "mode": "review"}


def test_undo_in_a_review_leads_from_a_side_line_back_onto_the_game(visit):
    page = visit(REVIEW_AT_MOVE_2)
    page.keyboard.press("4")
    button(page, "Undo").click()
    button(page, "Redo").click()
    assert address(page) == {"pos": "445", "rest": "3627", "line": "444", "mode": "review"}


def test_a_side_line_can_become_the_game(visit):
    page = visit("?pos=44&rest=53")
    page.keyboard.type("41")
    button(page, "Make this the game").click()
    assert address(page) == {"pos": "4441", "line": "4453"}
    button(page, "Undo").click()
    assert address(page) == {"pos": "4441", "game": "4453"}


def test_painting_leaves_the_game_and_its_grades(visit):
    page = visit(REVIEW_AT_MOVE_2)
    button(page, "Place freely").click()
    cell(page, 1, 1).click()
    page = visit(query_of(page))
    expect_discs(page, grid_of("441"))
    button(page, "Review").click()
    expect_grades(page)
    button(page, "Back to the game").click()
    expect_moves(page, GAME)


def test_a_mistake_shows_the_choice_with_the_played_and_the_better_column(visit):
    page = visit(f"?pos={GAME}&mode=review")
    page.get_by_role("list", name="Mistakes").get_by_role("button", name="Move 3, Red: loses").click()
    expect_moves(page, "44")
    assert (marked(page, "played.red"), marked(page, "better.red")) == ([[5, 1]], [[4, 3]])
    expect(page.locator("#grade")).to_contain_text("column 4 wins")
    page.locator("#chart .mistake").last.click()
    expect_moves(page, "44536")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#grade")).to_have_text("Move 6, Yellow: loses. Show the choice")
    assert marked(page, "better") == []
    move(page, 3).click()
    column(page, 4).click()
    expect_moves(page, "444")


@pytest.mark.parametrize("wipe", ["Reset", "Example"])
def test_undo_brings_back_a_game_or_a_painted_board_that_was_wiped(visit, wipe):
    page = visit("?pos=44&rest=53")
    button(page, wipe).click()
    page.reload()
    button(page, "Undo").click()
    expect_moves(page, "44")
    expect_game(page, "4453")

    button(page, "Place freely").click()
    cell(page, 7, 4).click()
    painted = address(page)
    button(page, wipe).click()
    wiped = address(page)
    button(page, "Undo").click()
    assert address(page) == painted != wiped
    button(page, "Redo").click()
    assert address(page) == wiped


def test_the_left_arrow_walks_back_through_a_game_that_was_just_loaded(visit):
    page = visit("?pos=1")
    type_moves(page, "44")
    expect_moves(page, "44")
    button(page, "Previous move").click()
    for _ in range(3):
        page.keyboard.press("ArrowLeft")
    expect_moves(page, "")
    expect_game(page, "44")
    page.keyboard.press("ControlOrMeta+z")
    expect_moves(page, "1")


def test_a_game_that_yellow_began_keeps_its_colours(visit):
    page = visit("?mode=place")
    radio(page, "To move", "Yellow").click()
    page.keyboard.type("4453")
    cell(page, 1, 1).click()
    cell(page, 1, 1).click()
    expect_moves(page, "4453", Colour.YELLOW)
    expect_headline(page, "Yellow to move")
    button(page, "Load").click()
    expect_moves(page, "4453", Colour.YELLOW)
    type_moves(page, "4452")
    expect_moves(page, "4452", Colour.YELLOW)
    cell(page, 1, 1).click()
    radio(page, "Paint with", "Yellow").click()
    cell(page, 7, 1).click()
    expect_headline(page, "Yellow to move")
    expect_headline(visit(query_of(page)), "Yellow to move")


@pytest.mark.parametrize(
    ("query", "grid", "headline"),
    [
        ("?pos=4453&mode=play", grid_of("4453"), "Your move, Red"),
        ("?pos=d,d,e", grid_of("445"), "Yellow to move"),
        ("?pos=445&to_move=red", grid_of("445", Colour.YELLOW), "Red to move"),
        ("?to_move=yellow&then=44", grid_of("44", Colour.YELLOW), "Yellow to move"),
        (f"?pos={grid_of('45')}&to_move=yellow&then=4", grid_of("544", Colour.YELLOW), "Red to move"),
        (f"?pos={grid_of('112').rstrip('.')}", grid_of("112"), "Yellow to move"),
        ("?pos=334&zero_based=true", grid_of("445"), "Yellow to move"),
    ],
    ids=["moves", "letters", "to move", "yellow began", "painted", "trimmed", "from zero"],
)
def test_addresses_in_other_forms_open(visit, query, grid, headline):
    page = visit(query)
    expect_discs(page, grid)
    expect_headline(page, headline)
    assert query_of(page)[-1].isalnum(), "a chat program would trim the address"


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("?pos=1111111", "Move 7 cannot be played: column 1 is full."),
        ("?pos=4&game=<b>4", 'The address is damaged: "<b>4" is not a line of play.'),
    ],
)
def test_an_address_that_cannot_be_read_is_explained_as_text(visit, query, message):
    page = visit(query)
    expect(page.get_by_role("alert")).to_have_text(message)
    expect_moves(page, "")
