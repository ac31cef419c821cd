import pytest

from c4solver import machine

MB = 1 << 20


@pytest.fixture
def container(tmp_path, monkeypatch):
    """Lays out control groups as the kernel shows them."""

    def lay_out(membership, files):
        for name, text in {"cgroup": membership, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")
        monkeypatch.setattr(machine, "_CGROUP_ROOT", tmp_path)
        monkeypatch.setattr(machine, "_OWN_CGROUPS", tmp_path / "cgroup")

    return lay_out


def test_a_limit_on_a_parent_group_counts(container):
    files = {
        "pod/memory.max": 300 * MB,
        "pod/memory.current": 200 * MB,
        "pod/memory.stat": f"anon 1\ninactive_file {50 * MB}",
        "pod/cpu.max": "50000 100000",
        "pod/app/memory.max": "max",
        "pod/app/memory.current": 200 * MB,
        "pod/app/cpu.max": "max 100000",
    }
    container("0::/pod/app", files)
    assert (machine.available_memory(), machine.available_cpus()) == (150 * MB, 1)


def test_limits_in_the_older_layout_count(container):
    files = {
        "memory/memory.limit_in_bytes": 300 * MB,
        "memory/memory.usage_in_bytes": 100 * MB,
        "cpu,cpuacct/cpu.cfs_quota_us": 100000,
        "cpu,cpuacct/cpu.cfs_period_us": 100000,
    }
    container("4:memory:/docker/1\n3:cpu,cpuacct:/docker/1", files)
    assert (machine.available_memory(), machine.available_cpus()) == (200 * MB, 1)
