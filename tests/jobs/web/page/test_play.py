"""Playing against the computer, or in turns."""

import re

import pytest
from playwright.sync_api import expect

from browsing import (
    LATE_SHOWN,
    address,
    await_held,
    button,
    column,
    expect_game,
    expect_headline,
    expect_idle,
    expect_moves,
    expect_scores,
    hold,
    query_of,
    radio,
)
from serving import HARD, LATE


def test_the_computer_replies_and_undo_takes_back_both_moves(visit):
    page = visit("?pos=1212&mode=play")
    page.keyboard.press("1")
    expect_moves(page, "121211")
    for step, moves in (("Undo", "1212"), ("Redo", "121211"), ("Previous move", "1212"), ("Next move", "121211")):
        button(page, step).click()
        expect_moves(page, moves)
    page.go_back()
    expect_moves(page, "1212")


def test_a_move_that_is_taken_back_stays_as_a_side_line_of_the_game_that_goes_on(visit):
    page = visit("?mode=play&side=both")
    page.keyboard.type("445")
    button(page, "Undo").click()
    page.keyboard.type("31")
    expect_game(page, "4431")
    assert address(page)["line"] == "445"


@pytest.mark.parametrize("level", ["Easy", "Perfect"])
def test_the_computer_plays_either_colour_at_the_chosen_level(visit, level):
    page = visit("?pos=121212&mode=play")
    radio(page, "Against", level).click()
    with page.expect_request(re.compile(f"api/move.*level={level.lower()}")):
        radio(page, "You play", "Yellow").click()
    expect_moves(page, "1212121")
    expect_headline(page, "Red has won")


def test_a_perfect_move_that_is_not_proven_is_called_an_estimate(visit, service):
    page = visit(f"?pos={HARD}&mode=play&side=both&level=perfect", at=service)
    page.route("**/api/move*", lambda route: route.continue_(url=route.request.url.replace("time=5", "time=0.1")))
    radio(page, "You play", "Red").click()
    expect(page.locator("#detail")).to_have_text("Yellow could not prove its move in time, and went by an estimate.")


def test_a_copied_address_keeps_the_sides_and_the_level(visit):
    page = visit("?mode=play")
    radio(page, "Against", "Hard").click()
    radio(page, "You play", "Pass and play").click()
    page.keyboard.press("4")
    copy = visit(query_of(page))
    expect_idle(copy)
    expect_headline(copy, "Yellow to move")
    radio(page, "You play", "Yellow").click()
    copy = visit(query_of(page))
    expect_headline(copy, "Your move, Yellow")
    expect(radio(copy, "Against", "Hard")).to_be_checked()


def test_a_click_while_the_computer_thinks_is_no_move(visit):
    page = visit("?pos=1212&mode=play")
    held = hold(page, "move")
    column(page, 1).click()
    thinking = await_held(page, held)
    column(page, 5).click(force=True)
    page.keyboard.press("6")
    expect(page.locator("#detail")).to_have_text("Wait for Yellow's move.")
    thinking.continue_()
    expect_idle(page)
    expect_moves(page, "121211")


def test_a_double_click_in_pass_and_play_is_one_move(visit):
    page = visit("?mode=play&side=both")
    column(page, 4).dblclick()
    expect_idle(page)
    expect_moves(page, "4")


def test_in_pass_and_play_hints_are_hidden_until_turned_on_and_then_stay_on(visit):
    page = visit(f"?pos={LATE[:-3]}&mode=play&side=both")
    page.keyboard.press(LATE[-3])
    expect_idle(page)
    expect(page.locator("#scores > *, #warnings > *, #marks .threat, table:visible")).to_have_count(0)
    page.get_by_role("switch", name="Hints").click()
    page.keyboard.type(LATE[-2:])
    expect_scores(page, LATE_SHOWN)
    page.reload()
    expect_scores(page, LATE_SHOWN)
    button(page, "Undo").click()
    expect_moves(page, LATE[:-1])


@pytest.mark.parametrize(("mode", "setting", "neighbour"), [("play", "Easy", "Perfect"), ("analyse", "Fast", "Deep")])
def test_the_left_arrow_undoes_after_a_click_on_a_setting_and_changes_it_after_tab(visit, mode, setting, neighbour):
    page = visit(f"?pos=4453&mode={mode}")
    page.get_by_role("radio", name=setting).click()
    page.keyboard.press("ArrowLeft")
    expect_moves(page, "44" if mode == "play" else "445")
    expect(page.get_by_role("radio", name=setting)).to_be_checked()
    for key in ("Tab", "Shift+Tab", "ArrowLeft"):
        page.keyboard.press(key)
    expect(page.get_by_role("radio", name=neighbour)).to_be_checked()
