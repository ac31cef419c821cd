import shutil

import pyarrow as pa
import pytest

from c4book import check
from c4book.book.format import seal
from c4book.builds import parquet
from c4book.builds.reader import Build, file_name
from c4book.checks import second_search
from c4solver import InputError, Position, bitboard
from c4solver.geometry import STANDARD
from toy_books import DRAWN_GAME, ROOT, book_of, games, proven, proven_book, save
from toy_builds import TOYS, build_here

DEPTH = len(ROOT) + 3


def failures(target, sample=0):
    report = check(target, sample=sample, seed=1, cpus=2, memory="16MB")
    assert report.passed == all(finding.passed for finding in report.findings)
    return {finding.name: finding.detail for finding in report.findings if not finding.passed}


@pytest.fixture
def failures_of(tmp_path):
    """Checks a book of these values, written with a sound checksum."""

    def run(values, root=ROOT, depth=DEPTH, exact=True, sample=0):
        (tmp_path / "book.c4b").unlink(missing_ok=True)
        return failures(save(book_of(values, root, depth, exact), tmp_path / "book.c4b"), sample)

    return run


@pytest.mark.parametrize("exact", [True, False])
@pytest.mark.parametrize(("root", "depth"), [(ROOT, DEPTH), (DRAWN_GAME[:36], 42), (ROOT, len(ROOT))])
def test_a_true_book_passes(failures_of, root, depth, exact):
    assert failures_of(proven(root, depth), root, depth, exact, sample=20) == {}


def test_any_one_changed_value_above_the_deepest_ply_fails(failures_of):
    scores = proven(ROOT, DEPTH)
    for position in games(ROOT, DEPTH - 1):
        changed = scores[position.key] - 1
        assert "do not follow" in failures_of(scores | {position.key: changed})["values"]


def test_a_missing_position_and_a_stray_one_fail(failures_of):
    scores = proven(ROOT, DEPTH)
    for gone in (Position.from_moves(ROOT).key, Position.from_moves(ROOT + "121").key):
        assert "missing position" in failures_of({k: v for k, v in scores.items() if k != gone})["completeness"]
    won = next(p.play(c) for p in games(ROOT, DEPTH - 1) for c in p.legal_columns if p.play(c).won)
    assert "no move leads to: 1," in failures_of(scores | {won.key: 0})["completeness"]


def test_a_wrong_deepest_value_that_changes_no_parent_is_left_to_the_sample(failures_of):
    scores = proven(ROOT, DEPTH)
    losing = (key for key, score in scores.items() if Position.from_key(key).ply == DEPTH and 0 < score < 10)
    forged = next(forged for key in losing if not failures_of(forged := scores | {key: scores[key] + 1}))
    assert "a new search refutes (seed 1): 1, such as" in failures_of(forged, sample=len(scores))["sample"]


def test_a_win_at_once_needs_no_sample(failures_of):
    deepest = (position for position in games(ROOT, DEPTH) if position.ply == DEPTH)
    key = next(position.key for position in deepest if bitboard.winning_moves(STANDARD, position.mover, position.discs))
    assert "the board rules out" in failures_of(proven(ROOT, DEPTH) | {key: 1})["values"]


def test_a_board_that_differs_from_its_mirror_fails(tmp_path):
    book = book_of({position.key: 0 for position in games("", 2)}, "", 2)
    data = bytearray(save(book, tmp_path / "book.c4b").read_bytes())
    board = max((Position.from_moves(moves) for moves in ("17", "71")), key=lambda position: position.mover)
    data[book.header.size + book.index.slot(bitboard.encode(STANDARD, board.mover, board.discs))] = 1
    seal(memoryview(data), book.header)
    (tmp_path / "book.c4b").write_bytes(data)
    assert "differ from their mirror" in failures(tmp_path / "book.c4b")["values"]


def test_a_consistent_book_must_still_have_the_published_counts(failures_of):
    def book(scores):
        return {Position.from_moves(moves).key: score for moves, score in scores.items()}

    true = {"": 1, "1": 2, "2": 1, "3": 0, "4": -1}
    assert failures_of(book(true), "", 1) == {}
    assert failures_of(book(true | {"3": 1}), "", 1, exact=False).keys() == {"published counts"}
    assert failures_of(book(true | {"1": 3}), "", 1) == {"published counts": "ply 1 has score sum 3, not 2"}


def test_a_check_that_confirms_no_searched_value_is_inconclusive(tmp_path, monkeypatch):
    monkeypatch.setattr(second_search, "SECONDS", 0)
    report = check(path := save(proven_book(), tmp_path / "book.c4b"), memory="16MB")
    assert (report.inconclusive, report.passed) == (True, False)
    assert "sample" not in [finding.name for finding in report.findings]
    assert any("were not proved again" in gap for gap in report.not_covered)
    assert check(path, sample=0, memory="16MB").passed
    assert check(path, sample=1, memory="16MB").passed


def test_published_counts_or_a_book_without_searched_values_need_no_sample(tmp_path, monkeypatch):
    monkeypatch.setattr(second_search, "SECONDS", 0)
    assert check(save(book_of({Position.empty().key: 1}, "", 0), tmp_path / "empty.c4b"), memory="16MB").passed
    assert check(save(proven_book(DRAWN_GAME[:40], 2), tmp_path / "full.c4b"), memory="16MB").passed


@pytest.mark.parametrize("board", ["6x5", "8x7", "10x6"])
def test_a_build_of_any_board_passes_and_a_changed_value_fails(tmp_path, board):
    root = TOYS[board]["root"]
    depth = len(root) + 2
    report = check(build_here(tmp_path / "build", **TOYS[board] | {"depth": depth}).folder, sample=5, memory="16MB")
    assert report.passed
    assert [finding.name for finding in report.findings] == ["checksums", "rows", "completeness", "values", "sample"]
    scores, key = proven(root, depth, board=board), Position.from_moves(root, board).key
    forged = book_of(scores | {key: scores[key] - 1}, root, depth, board=board)
    named = failures(save(forged, tmp_path / "forged.c4b"))["values"].split('"')[1]
    assert Position.from_moves(named, board).key == key


def test_the_counts_of_7x6_are_not_held_against_another_board(tmp_path):
    report = check(save(book_of(proven("", 2, board="5x4"), "", 2, board="5x4"), tmp_path / "book"), memory="16MB")
    assert report.passed
    assert "none for the 5x4 board" in report.not_covered[0]


def test_a_damaged_book_fails_and_a_wrong_path_is_bad_input(tmp_path):
    path = save(proven_book(), tmp_path / "book.c4b")
    path.write_bytes(path.read_bytes()[:-9])
    assert "truncated" in failures(path)["checksums"]
    with pytest.raises(InputError, match="no build or book"):
        check(tmp_path / "nothing")


@pytest.fixture(scope="module")
def pristine(tmp_path_factory):
    return build_here(tmp_path_factory.mktemp("check") / "build", root=ROOT, depth=DEPTH, exact=True).folder


@pytest.fixture
def folder(pristine, tmp_path):
    return shutil.copytree(pristine, tmp_path / "build")


def test_a_true_build_passes(folder, tmp_path):
    assert failures(folder, sample=20) == {}
    assert failures(build_here(tmp_path / "wdl", root=ROOT, depth=DEPTH).folder) == {}


@pytest.mark.parametrize("name", ["manifest.json", "book.c4b", f"positions/ply={DEPTH}/part-00001.parquet"])
def test_a_flipped_bit_in_any_file_fails(folder, name):
    data = bytearray((folder / name).read_bytes())
    data[len(data) // 2] ^= 1
    (folder / name).write_bytes(data)
    assert name in failures(folder)["checksums"]


@pytest.mark.parametrize("name", ["book.c4b", f"positions/ply={DEPTH}/part-00001.parquet"])
def test_a_missing_file_fails(folder, name):
    (folder / name).unlink()
    assert name in failures(folder)["checksums"]


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda rows: [rows[0] | {"score": rows[0]["score"] - 1}, *rows[1:]], "differ from the book"),
        (lambda rows: [rows[0] | {"outcome": None}, *rows[1:]], "differ from the book"),
        (lambda rows: [rows[0] | {"moves": rows[1]["moves"]}, *rows[1:]], "misdescribe"),
        (lambda rows: [rows[0] | {"moves": "8"}, *rows[1:]], "misdescribe"),
        (lambda rows: [rows[0] | {"symmetric": True}, *rows[1:]], "misdescribe"),
        (lambda rows: [rows[1], *rows[1:]], "have no row"),
        (lambda rows: [rows[1], *rows], "more or fewer rows"),
    ],
)
def test_a_forged_row_fails_though_its_checksum_is_right(folder, change, fault):
    build = Build(folder)
    shard = build.shards(DEPTH - 1)[0]
    forged = pa.Table.from_pylist(change(build.table(shard).to_pylist()), parquet.schema(build.identity.geometry))
    build.folder.write(file_name(shard), parquet.encode(shard, forged))
    assert fault in failures(folder)["rows"]
