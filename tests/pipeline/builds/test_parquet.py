import numpy as np
import pytest

from c4book.builds import parquet, sealed
from c4book.builds.identity import Identity
from c4book.builds.shards import positions, shards_of


def file_of(shard):
    listing = positions(shard)
    values = np.resize(np.array([-1, 0, 1], np.int8), len(listing.keys))
    return values, parquet.encode(shard, parquet.table_of(shard, listing, values, np.zeros_like(listing.keys)))


@pytest.mark.parametrize("exact", [False, True])
def test_values_come_back_as_they_were_written(exact):
    shard = shards_of(Identity(3, exact), 2)[0]
    values, data = file_of(shard)
    table = sealed.decode(data)
    assert table.schema.equals(parquet.schema(shard.identity.geometry))
    assert parquet.values_of(table, exact).tolist() == values.tolist()
    assert table["score"].null_count == (0 if exact else len(values))


def test_a_flipped_bit_in_any_byte_shows_and_so_does_any_truncation():
    shard = shards_of(Identity(3), 2)[0]
    _, data = file_of(shard)
    assert parquet.is_intact(shard, data)
    for at in range(len(data)):
        assert not parquet.is_intact(shard, data[:at])
        assert not parquet.is_intact(shard, data[:at] + bytes([data[at] ^ (1 << at % 8)]) + data[at + 1 :])


def test_a_file_from_another_place_or_build_does_not_pass():
    shard = shards_of(Identity(6), 6)[0]
    _, data = file_of(shard)
    assert not parquet.is_intact(shard._replace(number=1), data)
    assert not parquet.is_intact(shard._replace(identity=Identity(6, exact=True)), data)
