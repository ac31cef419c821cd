import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from c4solver import Position
from serving import HARD, LATE, await_searches
from toy_books import DRAWN_GAME, ROOT

LATE_SHOWN = ["-4", "0Best", "-4", "-4", "0Best", "-7", "-12"]
PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}
FLOATING = "." * 17 + "x" + "." * 20 + "o..."


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def column(page, number):
    return page.get_by_role("button", name=f"Column {number}:")


def cell(page, number, row):
    return page.get_by_role("button", name=f"Column {number}, row {row}:")


def pick(page, group, name):
    page.get_by_role("group", name=group).get_by_role("radio", name=name).check()


def expect_moves(page, moves):
    """The address holds these moves, and the board shows the discs that they drop."""
    expect(page).to_have_url(re.compile(rf"\?pos={moves}(&|$)" if moves else r"/(\?mode=\w+)?$"))
    drawn = page.locator("#discs > *").evaluate_all(
        "cells => cells.map(cell => cell.querySelector('.red') ? 'x' : cell.querySelector('.yellow') ? 'o' : '.')"
    )
    assert "".join(drawn) == "".join(Position.from_moves(moves).rows())


def expect_scores(page, shown):
    expect(page.locator("#scores > *")).to_have_text([text.replace("-", "\N{MINUS SIGN}") for text in shown])


def places(page, selector):
    script = "marks => marks.map(mark => ['--column', '--row'].map(name => +mark.style.getPropertyValue(name)))"
    return sorted(page.locator(selector).evaluate_all(script))


def test_discs_drop_by_click_and_key_and_the_history_follows(visit):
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
    button(page, "Redo").click()
    expect_moves(page, "4453")


def test_discs_drop_by_touch_and_by_tab_and_enter(visit):
    page = visit(f"?pos={ROOT}", viewport=PHONE, has_touch=True)
    column(page, 2).tap()
    expect_moves(page, f"{ROOT}2")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect_moves(page, f"{ROOT}23")
    expect(column(page, 3)).to_be_focused()
    expect(column(page, 3)).to_have_accessible_name(
        re.compile(r"Column 3: yellow from the bottom\. (Wins|Draws|Loses)")
    )


def test_moves_are_typed_or_pasted_in_any_notation(visit):
    page = visit(permissions=["clipboard-read", "clipboard-write"])
    page.get_by_label("Moves", exact=True).first.fill("d, d, e, c")
    page.keyboard.press("Enter")
    expect_moves(page, "4453")
    page.evaluate("text => navigator.clipboard.writeText(text)", "\n".join(Position.from_moves(LATE).rows()))
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.press("ControlOrMeta+v")
    expect_scores(page, LATE_SHOWN)


def test_bad_moves_are_explained_as_text_and_change_nothing(visit):
    page = visit("?pos=<b>4")
    expect(page.get_by_role("alert")).to_contain_text('move 1 of "<b>4"')
    expect_moves(page, "")
    page.keyboard.type("4444444")
    expect(page.get_by_role("alert")).to_have_text('move 7 of "4444444": column 4 is full')
    expect_moves(page, "444444")


def test_the_example_shows_scores_ranking_warnings_and_threats(visit):
    page = visit()
    page.get_by_role("radio", name="Deep").check()
    button(page, "Example").click()
    expect_scores(page, ["+2", "+2", "0", "+2", "+11Best", "-14", "-10"])
    expect(page.get_by_role("rowheader")).to_have_text(list("5421376"))
    expect(page.get_by_role("row").nth(1)).to_contain_text("wins with its 11th disc, in 4 more moves")
    expect(page.get_by_role("list", name="Warnings")).to_contain_text("Do not play column 6")
    expect(page.locator("#threats li")).to_contain_text(
        ["Red: 1 on odd rows, 0 on even", "Yellow: 0 on odd rows, 1 on"]
    )
    assert (places(page, "#marks > :has(.red)"), places(page, "#marks > :has(.yellow)")) == ([[2, 5]], [[6, 4]])
    page.get_by_role("group", name="Best line").get_by_role("button").nth(6).click()
    expect(page.locator("#headline")).to_have_text("Red has won")


def test_finished_games_show_their_result_and_the_winning_four(visit):
    page = visit("?pos=445566")
    expect(page.get_by_role("list", name="Warnings")).to_contain_text("Red wins at once in column 3 or 7")
    page.keyboard.press("7")
    expect(page.locator("#headline")).to_have_text("Red has won")
    assert places(page, "#marks .four") == [[4, 1], [5, 1], [6, 1], [7, 1]]
    expect(visit(f"?pos={DRAWN_GAME}").locator("#headline")).to_contain_text("the game is drawn")


def test_open_scores_are_marked_and_the_time_setting_ends_the_search(visit):
    page = visit(f"?pos={HARD}")
    with page.expect_request(re.compile("analysis/stream.*time=fast")):
        page.get_by_role("radio", name="Fast").check()
    expect(page.locator("#progress")).to_contain_text(re.compile("The time is up.*ranked by an estimate"))
    expect(page.locator("#scores .open").first).to_contain_text("?")
    expect(page.locator("#scores .badge")).to_have_text("Guess")


def test_a_late_answer_for_an_earlier_position_never_shows(visit, service):
    page, held = visit(f"?pos={ROOT}"), []
    page.route(re.compile(f"analysis/stream.*pos={LATE[:-1]}&"), lambda route: held.append(route))
    page.locator("#moves").fill(LATE[:-1])
    with page.expect_request(re.compile("analysis/stream")):
        button(page, "Load").click()
    page.keyboard.press(LATE[-1])
    expect_scores(page, LATE_SHOWN)
    held[0].fulfill(body=service.get("/api/analysis/stream", params={"pos": LATE[:-1]}).text)
    page.wait_for_timeout(300)
    expect_moves(page, LATE)
    expect_scores(page, LATE_SHOWN)


def test_leaving_a_position_stops_its_search(visit, service):
    page = visit(f"?pos={ROOT}")
    page.route("**/analysis/stream*", lambda route: route.continue_(url=route.request.url.replace("standard", "30")))
    with page.expect_response(re.compile("analysis/stream")):
        button(page, "Reset").click()
    await_searches(service, 1)
    page.go_back()
    expect_moves(page, ROOT)
    await_searches(service, 0)


def test_painting_marks_the_disc_or_names_the_count_that_is_wrong(visit):
    page = visit()
    button(page, "Place freely").click()
    cell(page, 4, 2).click()
    expect(page.get_by_role("status")).to_contain_text("the red disc in column 4, row 2 floats")
    assert places(page, "#marks .fault") == [[4, 2]]
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Red has 1 disc too many")
    pick(page, "Paint with", "Yellow")
    cell(page, 4, 2).click()
    expect(page.locator("#headline")).to_have_text("Red to move")
    page.get_by_role("group", name="To move").get_by_role("radio", name="Yellow").click()
    expect(page.locator("#headline")).to_have_text("Yellow to move")

    page = visit(page.url[page.url.index("?") :])
    button(page, "Analyse").click()
    column(page, 4).click()
    expect(column(page, 4)).to_have_accessible_name(re.compile("red, yellow, yellow from the bottom"))
    button(page, "Review").click()
    expect(page.locator("#review")).to_contain_text("A painted board does not say in which order")


def test_erasing_a_disc_from_a_game_can_be_undone(visit):
    page = visit(f"?pos={ROOT}&mode=place")
    pick(page, "Paint with", "Eraser")
    cell(page, 4, 1).click()
    expect(cell(page, 4, 2)).to_have_accessible_name("Column 4, row 2: yellow, at fault")
    button(page, "Undo").click()
    expect_moves(page, ROOT)


def test_the_computer_replies_and_undo_takes_back_both_moves(visit):
    page = visit("?pos=1212&mode=play")
    page.keyboard.press("1")
    expect_moves(page, "121211")
    button(page, "Undo").click()
    expect_moves(page, "1212")
    button(page, "Redo").click()
    expect_moves(page, "121211")
    page.go_back()
    expect_moves(page, "1212")


@pytest.mark.parametrize("level", ["Easy", "Medium", "Hard", "Perfect"])
def test_the_computer_plays_either_colour_at_the_chosen_level(visit, level):
    page = visit("?pos=121212&mode=play")
    page.get_by_role("radio", name=level).click()
    with page.expect_request(re.compile(f"api/move.*level={level.lower()}")):
        page.get_by_role("group", name="You play").get_by_role("radio", name="Yellow").click()
    expect_moves(page, "1212121")
    expect(page.locator("#headline")).to_have_text("Red has won")


def test_in_pass_and_play_hints_are_hidden_until_turned_on_and_then_stay_on(visit):
    page = visit(f"?pos={LATE[:-3]}&mode=play")
    page.get_by_role("radio", name="Pass and play").click()
    page.keyboard.press(LATE[-3])
    expect(page.locator("#headline")).to_have_text("Yellow to move")
    expect(page.locator("#scores > *, #warnings > *, #marks .threat, table:visible")).to_have_count(0)
    page.get_by_role("switch", name="Hints").click()
    page.keyboard.type(LATE[-2:])
    expect_scores(page, LATE_SHOWN)
    page.reload()
    expect_scores(page, LATE_SHOWN)
    button(page, "Undo").click()
    expect_moves(page, LATE[:-1])


def test_a_review_charts_the_game_and_its_mistakes_are_clickable(visit):
    game = f"{LATE}71"
    page = visit(f"?pos={game}&mode=review")
    mistake = page.get_by_role("list", name="Mistakes").get_by_role("button", name="Move 18, Yellow: loses")
    mistake.click()
    expect_moves(page, game[:18])
    expect(page.locator("#chart .lane")).to_have_count(len(game))
    page.get_by_role("button", name="Move 16, Yellow in column 2").click()
    expect_moves(page, game[:16])
    page.locator("#chart .mistake[value='18']").click(position={"x": 3, "y": 10})
    expect_moves(page, game[:18])
    shared = visit(page.url[page.url.index("?") :])
    expect(shared.locator("#game li")).to_have_count(len(game))
    expect_moves(shared, game[:18])


@pytest.mark.parametrize(("viewport", "scheme"), [(PHONE, "light"), (DESKTOP, "dark")], ids=["phone", "desktop"])
@pytest.mark.parametrize(
    ("query", "ready"),
    [
        ("?pos=44435644365335", "#line button"),
        (f"?pos={FLOATING}&mode=place", ".fault"),
        ("?pos=4455667&mode=play", ".four"),
        (f"?pos={LATE}71&mode=review", "#mistakes button"),
    ],
    ids=["analyse", "place", "play", "review"],
)
def test_every_mode_fits_the_window_and_passes_axe(visit, viewport, scheme, query, ready):
    page = visit(query, viewport=viewport, color_scheme=scheme)
    expect(page.locator(ready).first).to_be_visible()
    page.get_by_text("How to read the scores").click()
    assert page.evaluate("document.documentElement.scrollWidth") == viewport["width"]
    results = Axe().run(page)
    assert results.violations_count == 0, results.generate_report()
