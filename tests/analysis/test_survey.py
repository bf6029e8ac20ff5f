"""These tests survey Gull Point, whole and damaged."""

import shutil
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sci0 import Game, Sci0Error
from sci0.analysis.disassembly import Disassembler
from sci0.analysis.effects import Site
from sci0.analysis.survey import Survey
from sci0.authoring.checks.checker import Checker
from sci0.authoring.checks.findings import SCRIPT_RULES
from sci0.formats.container import build_patch
from sci0.formats.said import group_names, parse_spec, spec_text
from sci0.formats.vocab import parse_words
from tests.support import DEMO


@pytest.fixture(scope="module")
def survey():
    return Survey(Game(DEMO))


def test_rooms_and_their_exits(survey):
    """The doors of room 1 keep their destinations in a property."""
    exits = {room: {way.to for way in survey.exits(room)} for room in survey.rooms}
    assert exits == {1: {2, 3}, 2: {1}, 3: {1}, 4: {1}}
    assert all(survey.is_live(Site(script)) for script in survey.program.scripts)


def test_the_specs_of_a_script(survey):
    names = group_names(parse_words(survey.game.read("vocab", 0)))
    specs = [spec_text(parse_spec(spec.data), names) for spec in survey.said_specs(3)]
    assert "examine[<around][/lighthouse]" in specs


def test_addresses_are_those_of_instructions(survey):
    routines = survey.program.routines(3).values()
    starts = {routine.offset for routine in routines}
    assert starts < survey.addresses(3) <= {at for routine in routines for at in routine.code}


@given(st.sampled_from([0, 2, 255, 994]), st.lists(st.tuples(st.integers(0, 4000), st.integers(0, 255)), max_size=30))
@settings(max_examples=settings.default.max_examples // 15)
def test_damaged_scripts_are_checked_and_listed_or_refused(tmp_path_factory, script, damage):
    game = shutil.copytree(DEMO, tmp_path_factory.mktemp("damaged") / "game", ignore=shutil.ignore_patterns("src"))
    data = bytearray(Game(DEMO).read("script", script))
    for at, byte in damage:
        data[at % len(data)] = byte
    (game / f"script.{script:03}").write_bytes(build_patch(bytes(data), "script"))
    checker = Checker(Game(game))
    assert {finding.rule for finding in checker.check_scripts()} <= set(SCRIPT_RULES)
    conventions = checker.survey.conventions
    assert all(gate < len(conventions.program.initial_globals) for gate in conventions.input_gates)
    with suppress(Sci0Error):
        list(Disassembler(Game(game)).lines(script, bytes(data)))
