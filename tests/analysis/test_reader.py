"""These tests give the reader a few instructions, and look at the steps that it finds."""

from sci0 import Game
from sci0.analysis.program import Program
from sci0.analysis.values import Condition, Variable, numbers
from sci0.formats.opcodes import Scope, encode
from sci0.formats.script import Code, Exports, build_script
from tests.support import DEMO

CODE_START = 12  # after the block of one export, and the header of the block of code


def read(*instructions, known=None):
    """This returns the steps of some code, which is put in the place of Gull Point's script 4."""
    forms = [form if isinstance(form, tuple) else (form,) for form in (*instructions, "ret")]
    code = b"".join(encode(*form) for form in forms)
    program = Program(Game(DEMO))
    program.replace_script(4, build_script([Exports((CODE_START,)), Code(code + bytes(len(code) % 2))]))
    return program.routines(4)[CODE_START].read(known or {}).steps


def test_the_shortcuts_of_an_optimising_compiler_are_followed():
    """Such a compiler pushes a number again with dup or from the accumulator, and pushes selector 3 like a count."""
    steps = read(("ldi", 3), "push", "push1", "dup", ("pushi", 4), "push1", "push", ("lag", 0), ("send", 12))
    assert [(step.name, step.arguments) for step in steps] == [("y", (1,)), ("x", (3,))]


def test_a_known_global_settles_a_branch():
    code = [("lsg", 12), ("ldi", 2), "eq?", ("bnt", 4), ("ldi", 7), ("jmp", 2), ("ldi", 9), ("sag", 20)]
    assert read(*code, known={Variable(Scope.GLOBAL, 12): 2})[-1].value == 7
    assert sorted(numbers(read(*code)[-1].value)) == [7, 9]


def test_a_history_has_only_the_steps_that_every_path_takes():
    first, condition, inside, after = read(("sag", 1), ("lag", 2), ("bnt", 2), ("sag", 3), ("sag", 4))
    assert isinstance(condition, Condition)
    assert list(inside.history()) == [condition, first]
    assert list(after.history()) == [first]


def test_what_a_loop_changes_is_not_known():
    steps = read(("ldi", 5), ("sat", 0), ("lat", 0), ("sag", 20), ("-at", 0), ("bt", -8))
    assert [step.value for step in steps[:2]] == [5, None]
