"""Both of Sierra's kinds of compression unpack what they pack."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sci0 import Game
from sci0.formats.compression import HUFFMAN, LZW, pack, unpack
from tests.support import PROBE, RECORDINGS


@pytest.mark.parametrize("method", [LZW, HUFFMAN])
@given(data=st.binary() | st.builds(lambda seed: bytes(Random(seed).choices(b"abcdefgh", k=30_000)), st.integers(0, 3)))
def test_compression_round_trips(method, data):
    assert unpack(method, pack(method, data), len(data)) == data


def test_packed_volumes_hold_the_probe_pictures():
    untidy = Game(RECORDINGS / "untidy" / "game")
    probe = Game(PROBE)
    assert untidy.read("view", 1) == probe.read("view", 1)
    assert untidy.read("font", 0) == probe.read("font", 0)
