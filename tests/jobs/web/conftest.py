import pytest

from serving import serving
from toy_books import proven_book, save


@pytest.fixture(scope="session")
def toy_book(tmp_path_factory):
    return save(proven_book(), tmp_path_factory.mktemp("served") / "toy.c4b")


@pytest.fixture(scope="module")
def service(toy_book):
    with serving("--book", toy_book, "--cpus", 2) as client:
        yield client
