"""Reading compiled scripts without running them."""

import shutil
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sci0 import Game, Sci0Error
from sci0.analysis.disassembly import Disassembler
from sci0.analysis.effects import Site
from sci0.analysis.program import Program
from sci0.analysis.survey import Survey
from sci0.analysis.values import Variable, numbers
from sci0.authoring.checks import Checker
from sci0.authoring.checks.findings import SCRIPT_RULES
from sci0.formats.container import build_patch
from sci0.formats.opcodes import Scope, encode
from sci0.formats.said import group_names, parse_spec, spec_text
from sci0.formats.script import Code, Exports, build_script
from sci0.formats.vocab import parse_words
from tests.support import DEMO


@pytest.fixture(scope="module")
def gull():
    return Survey(Game(DEMO))


def test_rooms_and_their_exits(gull):
    """The doors of room 1 keep their destinations in a property."""
    assert {room: {way.to for way in gull.exits(room)} for room in gull.rooms} == {1: {2, 3}, 2: {1}, 3: {1}, 4: {1}}
    assert gull.conventions.room_globals == (11, 13, 12)
    assert all(gull.is_live(Site(script)) for script in gull.program.scripts)


def test_what_a_script_tests(gull):
    """The deeds are bits of global 7, which a procedure of script 0 tests."""
    assert gull.tested_globals(3) == {7: {0, 16, 128, 256}}
    names = group_names(parse_words(gull.game.read("vocab", 0)))
    assert "examine[<around][/lighthouse]" in [spec_text(parse_spec(spec.data), names) for spec in gull.said_specs(3)]


def test_addresses_are_those_of_instructions(gull):
    routines = gull.program.routines(3).values()
    assert {routine.offset for routine in routines} < gull.addresses(3) <= {at for it in routines for at in it.code}


@given(st.sampled_from([0, 2, 255, 994]), st.lists(st.tuples(st.integers(0, 4000), st.integers(0, 255)), max_size=30))
@settings(max_examples=settings.default.max_examples // 15)
def test_damaged_scripts_are_checked_and_listed_or_refused(tmp_path_factory, script, damage):
    game = shutil.copytree(DEMO, tmp_path_factory.mktemp("damaged") / "game", ignore=shutil.ignore_patterns("src"))
    data = bytearray(Game(DEMO).read("script", script))
    for at, byte in damage:
        data[at % len(data)] = byte
    (game / f"script.{script:03}").write_bytes(build_patch(bytes(data), "script"))
    assert {finding.rule for finding in Checker(Game(game)).check_scripts()} <= set(SCRIPT_RULES)
    with suppress(Sci0Error):
        list(Disassembler(Game(game)).lines(script, bytes(data)))


def read(gull, *instructions, known=None):
    """The steps of some code, put in place of script 4."""
    code = b"".join(encode(*(each if isinstance(each, tuple) else (each,))) for each in (*instructions, "ret"))
    program = Program(gull.game)
    program.replace_script(4, build_script([Exports((12,)), Code(code + bytes(len(code) % 2))]))
    return program.routines(4)[12].read(known or {}).steps


def test_the_shortcuts_of_an_optimising_compiler(gull):
    """It pushes a number again with dup or from the accumulator, and selector 3, which is y, as it would a count."""
    steps = read(gull, ("ldi", 3), "push", "push1", "dup", ("pushi", 4), "push1", "push", ("lag", 0), ("send", 12))
    assert [(step.name, step.arguments) for step in steps] == [("y", (1,)), ("x", (3,))]


def test_a_known_global_settles_a_branch(gull):
    code = [("lsg", 12), ("ldi", 2), "eq?", ("bnt", 4), ("ldi", 7), ("jmp", 2), ("ldi", 9), ("sag", 20)]
    stored = [read(gull, *code, known=known)[-1].value for known in ({Variable(Scope.GLOBAL, 12): 2}, {})]
    assert (stored[0], sorted(numbers(stored[1]))) == (7, [7, 9])


def test_what_a_loop_changes_is_not_known(gull):
    steps = read(gull, ("ldi", 5), ("sat", 0), ("lat", 0), ("sag", 20), ("-at", 0), ("bt", -8))
    assert [step.value for step in steps[:2]] == [5, None]
