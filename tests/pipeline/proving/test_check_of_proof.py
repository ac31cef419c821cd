"""`check` on a proof's folder. The forged rows have sound checksums, so only the check of values can find them."""

import shutil

import pyarrow as pa
import pytest

import c4book
from c4book.builds import sealed
from c4book.proving.reader import Proof, file_name
from toy_proofs import prove_in_parts, prove_partly


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return prove_in_parts(tmp_path_factory.mktemp("proof"), 100, position="", board="5x4").folder


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "proof")


def forge(folder, chosen, **changes):
    proof, name = Proof(folder), file_name(99_999)
    row = next(filter(chosen, proof.table.to_pylist()))
    table = pa.Table.from_pylist([row | changes], proof.table.schema)
    proof.folder.write(name, sealed.encode(proof.manifest.seal_of(name), table, {}))


def failures(folder, sample=0):
    report = c4book.check(folder, sample=sample, memory="16MB")
    return {finding.name: finding.detail for finding in report.findings if not finding.passed}


def is_root(row):
    return not row["moves"]


def test_a_sound_proof_passes_with_every_searched_part_proved_again(folder):
    report = c4book.check(folder, sample=10_000, memory="16MB")
    assert report.passed
    assert [found.name for found in report.findings][2:] == ["values", "published result", "sample"]
    assert not any("not proved again" in gap for gap in report.not_covered)


def test_an_unfinished_proof_fails_only_for_that(tmp_path):
    prove_partly(tmp_path, 3000)
    assert list(failures(tmp_path)) == ["completeness"]


def test_a_value_that_is_not_the_published_one_or_that_of_its_moves(folder):
    forge(folder, is_root, low=1, high=1, score=1, outcome="win")
    found = failures(folder)
    assert list(found) == ["values", "published result"]
    assert found["values"] == 'values that do not follow from those beneath them: 1, such as ""'


def test_a_row_that_contradicts_itself_or_its_moves(folder):
    forge(folder, is_root, outcome="win")
    assert "do not fit each other" in failures(folder)["values"]
    forge(folder, is_root, outcome="draw", searched_low=1)
    assert "their moves contradict" in failures(folder)["values"]


def test_a_wrong_search_shows_in_the_sample(tmp_path):
    prove_in_parts(tmp_path, 10**6, position="", board="5x4")
    forge(tmp_path, lambda row: row["nodes"], low=6, high=6, searched_low=6, searched_high=6, score=6, outcome="win")
    assert "a new search refutes" in failures(tmp_path, 100)["sample"]


def test_damage_is_named_and_a_rerun_mends_it(folder):
    first = folder / Proof(folder).files[0]
    first.write_bytes(first.read_bytes()[:-1])
    assert first.name in failures(folder)["checksums"]
    prove_in_parts(folder, 100, position="", board="5x4")
    assert not failures(folder)
