"""The book that ships, and its exports, against what others have published."""

import csv
import gzip
import hashlib
from pathlib import Path

import numpy as np
import pytest
from bitbully import bitbully_core
from bitbully_databases import BitBullyDatabases

from c4book import Book, check, export_book, import_book
from c4book.exports import bitbully
from c4solver import Position

SUMS = {
    "bitbully-8": "1ccf3506c053b13ec70553b6197cfab791bb372c33c90c6b2ff510d40d081660",
    "bitbully-12": "f6d8df45c5a28e006f3d30e7c51cff963545a12fab766d236d31ebb5ec290489",
    "bitbully-12-distances": "f523f28892f2cd390be3cd70e878ffdf769d9f2f1c8fd06ba9967a7af3dd27c6",
}


@pytest.fixture(scope="module")
def book():
    return Book()


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def test_it_is_exact_to_twelve_discs_in_twelve_megabytes(book):
    assert (book.depth, book.exact, book.root) == (12, True, "")
    assert Path(book.name).stat().st_size <= 12_000_000


def test_its_counts_and_score_sums_are_the_published_ones(book, shared_data):
    with (shared_data / "counts.csv").open() as file:
        published = list(csv.DictReader(file))
    assert len(published) == 13
    for ply, row in enumerate(published):
        scores = np.concatenate([values for _, values in book.batches(ply)])
        ours = [len(scores), (scores > 0).sum(), (scores == 0).sum(), (scores < 0).sum(), scores.sum()]
        assert ours == [int(row[name]) for name in ("positions", "mover_wins", "draws", "mover_loses", "score_sum")]


def test_it_passes_the_check():
    report = check(sample=4, seed=0, memory="256MB")
    assert [finding for finding in report.findings if not finding.passed] == []
    assert {"values", "published counts", "sample"} <= {finding.name for finding in report.findings}


def test_all_records_of_bitbullys_distance_table_agree(book):
    boards, scores = bitbully.DISTANCES.read(Path(BitBullyDatabases.get_database_path("12-ply-dist")))
    assert len(boards) == 4_200_899
    assert np.array_equal(book.probe_many(boards), scores)


def test_bitbullys_own_8_ply_book_imports_and_agrees(tmp_path):
    comparison = import_book("bitbully-8", BitBullyDatabases.get_database_path("8-ply"), tmp_path / "rows.csv")
    assert comparison.verdicts == {"agrees": 34_515}


def test_all_uci_rows_agree(tmp_path, shared_data):
    assert import_book("uci", shared_data / "uci-connect4.csv.gz", tmp_path / "rows.csv").verdicts == {"agrees": 67_557}


def test_the_uci_export_is_the_data_set_up_to_mirroring(tmp_path, shared_data):
    def folded(line):
        cells, outcome = line[:84:2], line[84:]
        return min(cells, "".join(cells[start : start + 6] for start in range(36, -1, -6))), outcome

    export_book("uci", tmp_path / "out")
    published = gzip.decompress((shared_data / "uci-connect4.csv.gz").read_bytes()).decode().splitlines()[1:]
    assert sorted(map(folded, (tmp_path / "out").read_text().splitlines())) == sorted(map(folded, published))


@pytest.mark.parametrize("format", SUMS)
def test_bitbully_loads_our_file_and_gives_our_values(tmp_path, book, format):
    export_book(format, tmp_path / "out.dat")
    assert sha256((tmp_path / "out.dat").read_bytes()) == SUMS[format]
    theirs = bitbully_core.OpeningBookCore(tmp_path / "out.dat")
    assert theirs.getNPly() == int(format.split("-")[1])
    for keys, scores in book.batches(theirs.getNPly()):
        for key, score in zip(keys[::1000].tolist(), scores[::1000].tolist(), strict=True):
            board = bitbully_core.BoardCore()
            assert board.setBoard([int(column) - 1 for column in Position.from_key(key).move_order()])
            value = theirs.getBoardValue(board)
            assert value == score if format.endswith("distances") else np.sign(value) == np.sign(score)


def test_the_pons_export_has_the_published_sum(tmp_path):
    assert export_book("pons", tmp_path / "out", depth=8) == (129_498, 0)
    assert sha256((tmp_path / "out").read_bytes()) == "d38ad9bf5c9b380ffed652e62a20532b01eeb0a111731c4ddd36571cf36c4c1c"


def test_the_full_pons_export_loses_as_few_positions_as_it_can(tmp_path):
    assert export_book("pons", tmp_path / "out") == (6_815_379 - 75_240, 75_240)
    (tmp_path / "out").unlink()


def test_the_rall_export_is_the_published_book(tmp_path):
    export_book("rall", tmp_path / "out", depth=8)
    data = (tmp_path / "out").read_bytes()
    records = np.sort(np.frombuffer(data, [("key", "<u8"), ("score", "i1")], offset=8), order="key")
    assert sha256(data[:8] + records.tobytes()) == "996c84236b69fd987b255075e58b29bcdd36b99b6f0aad8fff1a27739c411613"


def test_the_steininger_export_has_the_published_rows(tmp_path):
    export_book("steininger", tmp_path / "out", depth=8)
    rows = {"4432676798593,3,1", "4432678895745,3,-1", "4432681009281,5,2", "4432676946827,1,15"}
    assert rows <= set((tmp_path / "out").read_text().splitlines())
