"""The tree and the order of its work, with made-up answers in the place of searches."""

import pytest

from c4book.proving.driver import MOST_NODES, part_nodes
from c4book.proving.frontier import Frontier
from c4book.proving.summary import work_at
from c4book.proving.tasks import Answer
from c4book.proving.tree import ContradictionError, Tree
from c4solver import STANDARD, Bounds

OPEN, WON, NOT_WON, LOST, NOT_LOST = Bounds(-18, 18), Bounds(1, 18), Bounds(-18, 0), Bounds(-18, -1), Bounds(0, 18)


class Work:
    """Does the first player win? A part is named by its moves."""

    def __init__(self):
        self.tree = Tree(STANDARD, "")
        self.frontier = Frontier(self.tree, 1)

    def answer(self, moves, bounds=OPEN, columns=()):
        part = self.tree.part(moves)
        answer = Answer(bounds, list(columns), 1, 1.0)
        self.frontier.release(part, self.tree.record(part, self.frontier.beta_of(part), answer))

    def take(self, count=1, machine="a"):
        return [self.frontier.take(machine).moves for _ in range(count)]


@pytest.fixture
def work():
    work = Work()
    work.answer("", columns=[4, 3, 2])
    work.answer("4", columns=[4, 3, 2, 1])
    return work


def test_one_thread_goes_as_the_search_would(work):
    for expected, bounds in [("44", WON), ("43", NOT_WON), ("3", NOT_LOST), ("2", LOST)]:
        assert work.take() == [expected]
        work.answer(expected, bounds)
    assert work.tree.root.bounds.low == 1
    assert not work.frontier.offer


def test_a_second_candidate_waits_for_every_reply_to_the_first(work):
    work.answer("44", WON)
    assert work.take(5) == ["43", "42", "41", "3", "2"]
    assert not work.frontier.offer


def test_searches_beneath_a_settled_part_are_needless(work):
    work.take(6)
    work.answer("43", NOT_WON)
    assert sorted(part.moves for part in work.frontier.needless()) == ["41", "42", "44"]


def test_a_search_is_still_needed_if_another_line_leads_to_it(work):
    work.answer("44", WON)
    work.answer("43", columns=[2, 1])
    work.answer("2", columns=[3])
    work.answer("23", columns=[4])
    assert work.take() == ["432"]
    work.answer("42", NOT_WON)
    assert not work.frontier.needless()
    work.answer("432", LOST)
    assert work.tree.root.bounds.low == 1


def test_mirror_images_are_one_part():
    work = Work()
    work.answer("", columns=[5, 4, 3])
    assert [part.moves for part in work.tree.root.children] == ["5", "4"]


def test_a_machine_stays_where_it_has_searched(work):
    for moves in ("44", "43"):
        work.answer(moves, WON)
    assert (work.take(machine="a"), work.take(machine="b")) == (["42"], ["41"])
    for moves in ("42", "41"):
        work.answer(moves, columns=[4, 5])
    assert (work.take(machine="b"), work.take(machine="a")) == (["414"], ["424"])


def test_the_line_at_work_is_a_real_one_even_through_a_mirror_image():
    work = Work()
    work.tree.part("45")
    work.answer("", columns=[4])
    work.answer("4", columns=[4, 3])
    work.answer("44", WON)
    work.answer("45", columns=[6, 2])
    found = work_at(work.frontier)
    assert found.line == [(4, 0, 1), (3, 1, 2), (2, 0, 2)]
    assert found.share == 0.5


def test_bounds_that_cannot_both_hold_end_the_proof(work):
    work.answer("44", WON)
    with pytest.raises(ContradictionError, match='disagree about "44"'):
        work.answer("44", NOT_WON)


def test_parts_grow_with_the_proof_up_to_a_limit():
    assert part_nodes(0, 2) < part_nodes(10**8, 2) < part_nodes(10**13, 2) == MOST_NODES
