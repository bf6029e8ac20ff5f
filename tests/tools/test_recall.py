"""The recall measure counts a bug only if the buggy build has a finding that the fixed one lacks."""

import shutil

from click.testing import CliRunner

from tests.authoring.explorer.support import PET
from tests.support import recompile
from tools import recall

CRASH = "(DrawPic 77)"


def test_a_finding_counts_only_if_the_fix_ends_it(game, tmp_path):
    recompile(game, "Cottage.sc", PET, CRASH)
    for name in ("cured", "uncured"):
        shutil.copytree(game, tmp_path / "pairs" / name / "buggy")
    recompile(game, "Cottage.sc", CRASH, f'(Print "Purr.") {CRASH}')
    shutil.copytree(game, tmp_path / "pairs" / "uncured" / "fixed")
    recompile(game, "Cottage.sc", CRASH, "")
    shutil.copytree(game, tmp_path / "pairs" / "cured" / "fixed")
    lines = CliRunner().invoke(recall.main, [str(tmp_path / "pairs"), "--with", "check"]).output.splitlines()
    assert lines[0] == "cured: rooms 2"
    assert lines[1].startswith("  check: script.002: missing-resource:")
    assert lines[2:] == ["uncured: rooms 2", "check: 1 of 2; missed: uncured"]
