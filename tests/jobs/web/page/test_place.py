"""Painting a board."""

import re

from playwright.sync_api import expect

from browsing import (
    button,
    cell,
    column,
    expect_discs,
    expect_headline,
    expect_moves,
    grid_of,
    marked,
    moves_box,
    query_of,
    radio,
)


def test_painting_marks_the_disc_or_names_the_count_that_is_wrong(visit):
    page = visit()
    button(page, "Place freely").click()
    cell(page, 4, 2).click()
    expect(page.get_by_role("status")).to_contain_text("The red disc in column 4, row 2 floats")
    assert marked(page, "fault") == [[4, 2]]
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Red has 1 disc too many")
    button(page, "Analyse").click()
    expect(page.get_by_role("status")).to_contain_text("mend it first")
    radio(page, "Paint with", "Yellow").click()
    cell(page, 4, 2).click()
    expect_headline(page, "Red to move (assumed)")
    radio(page, "To move", "Red").click()
    expect_headline(page, "Red to move")
    radio(page, "To move", "Yellow").click()
    expect_headline(page, "Yellow to move")

    page = visit(query_of(page))
    expect_headline(page, "Yellow to move")
    button(page, "Analyse").click()
    column(page, 4).click()
    expect(column(page, 4)).to_have_accessible_name(re.compile("red, yellow, yellow from the bottom"))
    button(page, "Review").click()
    expect(page.locator("#review")).to_contain_text("A painted board does not say in which order")


def test_each_painted_cell_can_be_undone(visit):
    page = visit("?pos=4453&mode=place")
    radio(page, "Paint with", "Eraser").click()
    cell(page, 4, 1).click()
    cell(page, 5, 1).click()
    button(page, "Undo").click()
    expect(cell(page, 4, 2)).to_have_accessible_name("Column 4, row 2: yellow, at fault")
    expect(cell(page, 5, 1)).to_have_accessible_name("Column 5, row 1: red")
    button(page, "Undo").click()
    expect_moves(page, "4453")


def test_an_invented_move_order_is_labelled_and_never_taken_for_the_game(visit):
    page = visit(f"?pos={grid_of('445')}")
    expect(moves_box(page)).to_have_value(re.compile("445|454"))
    expect(page.get_by_text("This order of moves is made up")).to_be_visible()
    moves_box(page).fill(f"{moves_box(page).input_value()}3")
    page.keyboard.press("Enter")
    expect_discs(page, grid_of("4453"))
    expect(page.locator("#game button")).to_have_text(["Painted", "3"])
    button(page, "Example").click()
    expect(page.get_by_text("This order of moves is made up")).to_be_hidden()
