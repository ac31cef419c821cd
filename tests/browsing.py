"""Uses the page as a visitor does, and says what it shows."""

import re
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

from c4solver import Colour, Position

DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 740}
NARROW_PHONE, PHONE_ON_ITS_SIDE = {"width": 320, "height": 640}, {"width": 740, "height": 360}

# How the columns of `serving.LATE` are shown.
LATE_SHOWN = ["-4", "0Best", "-4", "-4", "0Best", "-7", "-12"]


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def column(page, symbol):
    return page.get_by_role("button", name=re.compile(f"^Column {symbol}:"))


def cell(page, symbol, row):
    return page.get_by_role("button", name=f"Column {symbol}, row {row}:")


def move(page, number):
    """The button of a move of the played game."""
    return page.get_by_role("list", name="The game's moves").get_by_role("button", name=f"Move {number},")


def radio(page, group, name):
    return page.get_by_role("group", name=group).get_by_role("radio", name=name)


def moves_box(page):
    return page.get_by_role("textbox", name="Moves")


def type_moves(page, text):
    moves_box(page).fill(text)
    page.keyboard.press("Enter")


def paste(page, text):
    """Through the browser's own clipboard."""
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("ControlOrMeta+v")


def query_of(page):
    return f"?{urlsplit(page.evaluate('location.href')).query}"


def address(page):
    return dict(parse_qsl(query_of(page)[1:]))


def grid_of(moves, first=Colour.RED, board=None):
    return "".join(Position.from_moves(moves, board).rows(first))


def expect_discs(page, grid):
    """The board shows these cells, top row first."""
    colours = {"x": "red", "o": "yellow", ".": "empty"}
    wanted = [f'#discs > :nth-child({n})[data-colour="{colours[symbol]}"]' for n, symbol in enumerate(grid, 1)]
    expect(page.locator(", ".join(wanted))).to_have_count(len(grid))
    assert page.locator("#discs .disc").count() == len(grid) - grid.count(".")


def expect_moves(page, moves, first=Colour.RED, board=None):
    """The board shows the discs that these moves drop, and the address holds them."""
    expect_discs(page, grid_of(moves, first, board))
    assert address(page).get("pos", "") == moves


def expect_game(page, moves):
    """The played game has these moves, wherever the board stands."""
    expect(page.locator("#game button")).to_have_text(list(moves))


def expect_scores(page, shown):
    expect(page.locator("#scores > *")).to_have_text([text.replace("-", "\N{MINUS SIGN}") for text in shown])


def expect_headline(page, text):
    expect(page.locator("#headline")).to_have_text(text)


def expect_idle(page):
    """Nothing is awaited from the service."""
    expect(page.locator("#board")).to_have_attribute("aria-busy", "false")


def marked(page, kind):
    """The [column, row] of each cell with a mark of this kind."""
    script = "cells => cells.map(cell => ['--column', '--row'].map(name => +cell.style.getPropertyValue(name)))"
    return sorted(page.locator(f"#marks > :has(.{kind})").evaluate_all(script))


def hold(page, route):
    """Keeps back the requests to a route of the API, and returns the list that they gather in."""
    held = []
    page.route(re.compile(f"/api/{route}"), lambda request: held.append(request))
    return held


def await_held(page, held):
    while not held:
        page.wait_for_timeout(20)
    return held[0]
