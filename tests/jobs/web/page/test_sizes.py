"""Boards of other sizes than 7x6."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from browsing import (
    DESKTOP,
    NARROW_PHONE,
    PHONE,
    PHONE_ON_ITS_SIDE,
    address,
    button,
    column,
    expect_discs,
    expect_headline,
    expect_moves,
    expect_scores,
    grid_of,
    hold,
    marked,
    paste,
    query_of,
)
from c4book.book import Header, encode_book
from c4solver import Position, Solver
from c4solver.geometry import Geometry
from serving import serving

ROOT_6X5 = "3343"
EXTREMES = ("4x4", "4x13", "9x13", "12x4", "12x9")


@pytest.fixture(scope="module")
def scores_6x5():
    """The exact scores, by key, of the root and of each position that follows it."""
    root = Position.from_moves(ROOT_6X5, "6x5")
    keys = np.array(sorted({root.key, *(root.play(own).key for own in root.legal_columns)}))
    return keys, Solver("16MB", board="6x5").prove(keys, exact=True).values


@pytest.fixture(scope="module")
def many_sizes(scores_6x5, tmp_path_factory):
    """A service whose book makes 6x5 its default. Nothing here searches the extreme sizes, so none is compiled."""
    book = tmp_path_factory.mktemp("served") / "6x5.c4b"
    book.write_bytes(encode_book(Header(len(ROOT_6X5) + 1, True, ROOT_6X5, Geometry.of("6x5")), [scores_6x5]))
    with serving("--book", book, "--memory", "16MB", *(f"--board={size}" for size in ("10x6", *EXTREMES))) as client:
        yield client


def pick_size(page, size):
    page.get_by_role("combobox", name="Board size").select_option(size)


def test_a_served_book_of_another_size_answers(visit, many_sizes, scores_6x5):
    page = visit(f"?pos={ROOT_6X5}", at=many_sizes)
    root, by_key = Position.from_moves(ROOT_6X5, "6x5"), dict(zip(*scores_6x5, strict=True))
    scores = [-int(by_key[root.play(own).key]) for own in root.legal_columns]
    expect_moves(page, ROOT_6X5, board="6x5")
    expect_scores(page, [(f"{own:+}" if own else "0") + "Best" * (own == max(scores)) for own in scores])
    expect(page.locator("#progress")).to_have_text("Every score is proven, with no search needed.")
    expect(page.locator("#book")).to_have_text(f"Opening book: exact scores up to 5 discs after {ROOT_6X5}.")
    expect(button(page, "Example")).to_be_hidden()


def test_a_large_board_says_that_it_compiles_and_then_that_it_estimates(visit, many_sizes):
    page = visit(f"?pos={ROOT_6X5}", at=many_sizes)
    page.get_by_role("radio", name="Fast").check()
    polls = hold(page, "boards")
    pick_size(page, "10x6")
    expect(page.locator("#compiling")).to_contain_text("Preparing the search for 10x6")
    expect(page.locator("#scores .badge")).to_have_text("Guess")
    expect(page.locator("#progress")).to_contain_text("The search is being prepared.")
    page.unroute_all()
    for poll in polls:
        poll.continue_()
    expect(page.locator("#compiling")).to_be_empty(timeout=600_000)
    expect(page.locator("#progress")).to_contain_text(re.compile("The time is up.*ranked by an estimate"))
    button(page, "Undo").click()
    expect_moves(page, ROOT_6X5, board="6x5")


def test_a_wide_board_spells_its_moves_in_letters(visit, many_sizes):
    page = visit("?board=10x6&mode=play&side=both", at=many_sizes)
    column(page, 10).click()
    page.keyboard.type("1iAhag")
    expect_moves(page, "jaiahag", board="10x6")
    assert marked(page, "four") == [[7, 1], [8, 1], [9, 1], [10, 1]]
    page = visit(query_of(page), at=many_sizes)
    expect_headline(page, "Red has won")
    paste(page, "10, 1, 9")
    expect_moves(page, "jai", board="10x6")
    assert address(page)["board"] == "10x6"


def test_a_size_is_never_guessed(visit):
    page = visit("?board=12x9")
    expect(page.get_by_role("alert")).to_contain_text("This service has no 12x9 board. It offers 7x6, 5x4")
    grid = "\n".join(Position.from_moves("34", "5x4").rows())
    paste(page, grid)
    expect(page.get_by_role("alert")).to_have_text(
        "That is a board of 5x4, and this one is 7x6. Choose that size first."
    )
    button(page, "Play").click()
    pick_size(page, "5x4")
    paste(page, grid)
    expect_discs(page, grid_of("34", board="5x4"))


def test_the_smallest_tallest_and_widest_boards_fit_the_window(visit, many_sizes):
    page = visit("?board=4x4&mode=play&side=both", at=many_sizes)
    for size in EXTREMES:
        pick_size(page, size)
        expect(page.locator("#discs > *")).to_have_count(Geometry.of(size).cell_count)
        for viewport in (DESKTOP, PHONE, NARROW_PHONE, PHONE_ON_ITS_SIDE):
            page.set_viewport_size(viewport)
            assert page.evaluate("document.documentElement.scrollWidth") == viewport["width"]
            expect(page.locator("#board")).to_be_in_viewport(ratio=0.99)
