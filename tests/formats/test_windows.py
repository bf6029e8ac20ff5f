"""Window resources and their sources open as they did when they were released."""

import pytest

from sci0 import Sci0Error
from sci0.formats.window import parse_window
from sci0.formats.window_source import compile_window, dump_window


def test_a_window_of_version_1_opens_whole():
    """These bytes and this text are released formats: they must never need changing."""
    stored = bytes.fromhex(
        "01 0a00 1400 3c00 c800 0400 ffff 0100 0e00 48 69 00 01"
        "01 0400 0400 0e00 2400 0300 0000 0000 0700 0000 0000 0000 0000 4f 4b 00"
    )
    source = (
        'sci0 window 1\nwindow 10 20 60 200 style 4 colour 1 back 14 title "Hi"\nbutton 4 4 14 36 text "OK" value 7\n'
    )
    assert dump_window(parse_window(stored)) == source
    assert compile_window(source) == stored
    with pytest.raises(Sci0Error, match="version 1 of the window format, not 2"):
        parse_window(b"\2" + stored[1:])
