import pytest

from c4book.book import Book, BookError, Header, NotInBookError, cut_book, encode_book
from c4solver import InputError
from c4solver.geometry import Geometry
from toy_books import batch, book_of, made_up
from toy_builds import TOY, build_here, toy_book


@pytest.mark.parametrize(
    ("board", "whole", "part"),
    [
        ("7x6", ("", 5), ("", 3)),
        ("7x6", ("", 5), ("44", 5)),
        ("7x6", ("1", 5), ("72", 4)),  # under the mirror of the book's root
        ("7x6", ("1234", 6), ("3214", 6)),  # the same root by other moves
        ("5x4", ("1212", 11), ("121212", 11)),  # games end, so some boards above the root do not follow it
        ("10x6", ("e", 4), ("ej", 4)),
    ],
)
@pytest.mark.parametrize("exact", [True, False])
def test_a_cut_has_just_the_positions_that_follow_its_root(board, whole, part, exact):
    book, (root, depth) = book_of(made_up(*whole, board), *whole, board=board), part
    expected = encode_book(Header(depth, exact, root, Geometry.of(board)), [batch(made_up(*part, board), exact, board)])
    assert cut_book(book, depth, root, exact) == expected


def test_a_cut_of_a_build_has_the_bytes_of_a_smaller_build(tmp_path):
    smaller = {"root": TOY["root"] + "3", "depth": 17, "exact": False}
    build_here(tmp_path, **smaller)
    assert cut_book(Book.from_bytes(toy_book()), **smaller) == (tmp_path / "book.c4b").read_bytes()
    assert cut_book(Book.from_bytes(toy_book())) == toy_book()


@pytest.mark.parametrize(
    ("change", "error", "cause"),
    [
        ({"exact": True}, BookError, "no exact scores"),
        ({"depth": 5}, NotInBookError, "has depth 4, not 5"),
        ({"root": "3"}, NotInBookError, 'the root "3" is not in'),
        ({"root": ""}, NotInBookError, "that follow 4"),
        ({"root": "444", "depth": 2}, InputError, "the depth must be from 3"),
    ],
)
def test_a_cut_that_the_book_cannot_fill_is_refused(change, error, cause):
    with pytest.raises(error, match=cause):
        cut_book(book_of(made_up("4", 4), "4", 4, exact=False), **change)
