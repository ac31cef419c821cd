from pathlib import Path

import pytest

from c4book.builds.identity import Identity
from c4book.builds.settings import Settings, SettingsError, load_settings

EXAMPLES = sorted((Path(__file__).parents[3] / "configs").glob("*.toml"))


def load(tmp_path, data, **flags):
    (tmp_path / "build.toml").write_bytes(data)
    return load_settings(tmp_path / "build.toml", **flags)


def test_flags_win_over_the_file_even_when_they_are_false_or_empty(tmp_path):
    data = b'depth = 8\nexact = true\nroot = "44"\nmemory = "2GB"'
    assert load(tmp_path, data, depth=0, exact=False, root="", memory=None) == Settings(depth=0, memory="2GB")


def test_a_file_with_a_bom_and_crlf_reads_the_same(tmp_path):
    assert load(tmp_path, b"\xef\xbb\xbfdepth = 8\r\n\r\nexact = true\r\n") == Settings(depth=8, exact=True)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"depht = 8", '"depht" is not a setting: use depth, exact'),
        (b'depth = "8"', "depth = '8': input should be a valid integer"),
        (b"root = 44", "root = 44: input should be a valid string"),
        (b"cpus = 0", "cpus = 0: input should be greater than 0"),
        (b"depth: 8", "not valid TOML.*line 1"),
        ("depth = 8".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, data, cause):
    with pytest.raises(SettingsError, match=cause):
        load(tmp_path, data)


def test_the_examples_are_valid_builds():
    examples = [load_settings(file) for file in EXAMPLES]
    names = {Identity(example.depth, example.exact, example.root).name for example in examples}
    assert names >= {"depth-10-wdl", "depth-12-exact"}
