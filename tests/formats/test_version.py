"""A game's resources show which of Sierra's interpreters it is for."""

import pytest

from sci0 import Game
from sci0.formats.container import build_patch
from sci0.formats.script import Code, Exports, build_script
from sci0.formats.version import Version, version_of
from tests.support import DEMO

SCRIPT = build_script([Exports((12,)), Code(b"\x48\x00")])
VGA_VIEW = b"\x01\x80" + bytes(20)
EGA_VIEW = Game(DEMO).read("view", 0)


@pytest.mark.parametrize(
    ("resources", "version"),
    [
        ({"view.000": EGA_VIEW}, Version.SCI0),
        ({"script.000": SCRIPT, "vocab.000": b"", "vocab.900": b"", "vocab.901": b""}, Version.SCI0),
        ({"script.000": SCRIPT[:5], "view.000": EGA_VIEW[:5]}, Version.SCI0),
        ({"vocab.000": b"", "vocab.902": b""}, Version.SCI0),
        ({"view.000": VGA_VIEW, "view.001": EGA_VIEW}, Version.SCI0),
        ({"script.000": b"\x07\x00" + SCRIPT, "vocab.000": b""}, Version.EARLY_SCI0),
        ({"script.000": SCRIPT, "vocab.900": b"", "vocab.902": b"", "view.000": EGA_VIEW}, Version.SCI01),
        ({"vocab.000": b"", "vocab.902": b"", "vocab.999": b"\x08\x00StrSplit"}, Version.SCI01),
        ({"script.000": SCRIPT, "view.000": VGA_VIEW}, Version.LATER),
    ],
    ids=["art", "SCI0", "damaged", "stray vocab", "stray view", "early", "SCI01", "moved to SCI01", "VGA"],
)
def test_resources_show_the_version(tmp_path, resources, version):
    for name, data in resources.items():
        (tmp_path / name).write_bytes(build_patch(data, name.partition(".")[0]))
    assert version_of(Game(tmp_path)) is version


def test_a_fan_game_is_sci0(betrayed_alliance):
    assert version_of(Game(betrayed_alliance)) is Version.SCI0
