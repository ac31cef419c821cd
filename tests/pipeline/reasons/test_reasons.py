"""A reason must be true: each plan is played out as it is published, and each forcing line is forced."""

import json
from collections import Counter
from dataclasses import asdict
from itertools import islice

import pytest

import c4book
from c4book.reasons.plans import plan_after
from c4solver import Colour, Outcome, Position, Solver, Stop, bitboard
from careful_games import late_positions

ODD_THREAT = "444441566662222426273333"


def holds(plan, position):
    """Follows the six rules in `Plan`, from its JSON alone, against every reply."""
    geometry, seen = position.geometry, set()

    def bits(cells):
        return sum(geometry.cell(*cell) for cell in cells)

    answered_on_top = bits(plan["claimed"]) | bits(upper for _, upper in plan["stacks"])
    pairs, spare, keep_out = list(map(bits, plan["pairs"])), bits(filter(None, [plan["spare"]])), bits(plan["keep_out"])

    def answer(disc, theirs, discs):
        moves = bitboard.playable(geometry, discs)
        free, partner = moves & ~keep_out & ~spare, sum(pair for pair in pairs if pair & disc)
        duty = (disc << 1) & answered_on_top or partner & moves or bitboard.winning_moves(geometry, theirs, discs)
        cells = duty or (disc << 1) & free or free or moves & spare or moves
        return cells & -cells

    def against_every_reply(mine, discs):
        if (mine, discs) in seen:
            return True
        seen.add((mine, discs))
        if discs == geometry.all_cells:
            return not plan["wins"]
        if bitboard.winning_moves(geometry, mine ^ discs, discs):
            return False
        fours = bitboard.threats(geometry, mine, discs)
        for cell in geometry.cells_of(bitboard.playable(geometry, discs)):
            after = discs | (disc := geometry.cell(*cell))
            if not fours & bitboard.playable(geometry, after):
                move = answer(disc, mine ^ after, after)
                if not against_every_reply(mine | move, after | move):
                    return False
        return True

    return against_every_reply(position.opponent, position.discs)


@pytest.mark.parametrize(("board", "wanted"), [("7x6", 3000), ("6x5", 700), ("10x6", 300)])
def test_thousands_of_plans_hold_against_every_reply(board, wanted):
    found, positions = Counter(), late_positions(board, most_empty=18, seed=1)
    while found["all"] < wanted:
        _, position = next(positions)
        for wins in (True, False):
            if plan := plan_after(position, Colour.RED, wins):
                published = json.loads(json.dumps(asdict(plan)))
                assert holds(published, position), (position, plan)
                found.update(["all", *(part for part, used in published.items() if used)])
                if wins:
                    winning = [position.geometry.cell(*cell) for cell in plan.winning]
                    assert set(plan.winning) <= set(plan.claimed)
                    for cells in winning if plan.threats else [sum(winning)]:
                        assert bitboard.fours(position.geometry, position.opponent | cells)
    assert all(found[part] for part in ("wins", "threats", "claimed", "pairs", "stacks"))
    assert found["wins"] > found["threats"]
    assert found["spare"] or board != "7x6"


def test_a_plan_without_its_cells_to_keep_out_of_is_beaten():
    reason = c4book.analyze(ODD_THREAT, why=True).reason
    position, plan = Position.from_moves(ODD_THREAT + "".join(map(str, reason.line))), asdict(reason.plan)
    assert holds(plan, position)
    assert not holds(plan | {"keep_out": [], "claimed": []}, position)


@pytest.mark.parametrize(("board", "exact"), [("7x6", True), ("7x6", False), ("6x5", True)])
def test_a_reason_follows_best_play_to_something_that_is_true(solver, board, exact):
    analyst, plain, kinds = c4book.Analyst(False, solver, board), Solver("16MB", plain=True), Counter()
    for _, position in islice(late_positions(board, most_empty=18, seed=2), 150):
        analysis = analyst.analyze(position, exact=exact, why=True)
        reason, score, mover = analysis.reason, plain.score(position), analysis.to_move
        kinds[reason.kind, min(len(reason.line), 2)] += 1
        winner = None if score == 0 else mover if score > 0 else mover.other
        for column in reason.line:
            if reason.kind == "forcing" and mover is not winner and "by force" in reason.words[:25]:
                others = [position.play(own) for own in position.legal_columns if own != column]
                assert all(bitboard.winning_moves(own.geometry, own.mover, own.discs) for own in others)
            position, mover, score = position.play(column), mover.other, -score
            if not position.finished:
                now = plain.score(position)
                assert now == score if exact else Outcome.of(now) is Outcome.of(score)
        if reason.kind == "forcing":
            assert (position.won, mover.other) == (True, winner)
        elif reason.kind == "plan":
            assert (reason.plan.player, reason.plan.wins) == (mover.other, winner is not None)
            assert winner in (reason.plan.player, None)
            assert holds(asdict(reason.plan), position)
    assert {("plan", 0), ("plan", 1), ("plan", 2), ("forcing", 2)} <= kinds.keys()


@pytest.mark.parametrize(
    ("moves", "words"),
    [
        ("445566", "Red makes four at once, in column 3."),
        ("44553", "Wherever Yellow plays, Red makes four with the next disc."),
        ("4455", "Red wins by force, with 3 2 6: any other move of Yellow's loses at once."),
    ],
)
def test_a_quick_win_is_said_simply(moves, words):
    assert c4book.analyze(moves, why=True).reason.words == words


def test_an_odd_threat_is_said_in_a_players_words():
    words = c4book.analyze(ODD_THREAT, why=True).reason.words
    assert "Red's threat at a5 is on an odd row." in words
    assert "so Yellow runs out of moves and must play a4." in words


def test_the_reason_comes_last_and_only_when_it_is_asked_for(solver):
    analyst = c4book.Analyst(False, solver)
    *earlier, last = analyst.analyses(ODD_THREAT, why=True)
    assert earlier[-1].complete
    assert [own.reason for own in earlier] == [None] * len(earlier)
    assert last.reason == analyst.reason(ODD_THREAT)
    assert analyst.analyze(ODD_THREAT).reason is None


def test_there_is_no_reason_for_what_is_over_or_unproven(solver):
    analyst = c4book.Analyst(False, solver)
    assert analyst.reason("1212121") is None
    assert analyst.reason("1", stop=Stop(0)) is None
