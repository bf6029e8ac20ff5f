"""The source of a script that runs each of the 64 instructions for variables, in both forms."""

from itertools import product

from sci0.formats.opcodes import FIRST_VARIABLE, OPCODES, Scope

_ARRAYS = {Scope.GLOBAL: "gWords", Scope.LOCAL: "locals", Scope.TEMPORARY: "temporaries", Scope.PARAMETER: "first"}


def _trial(name: str, array: str, wide: bool) -> str:
    """Notes the accumulator, the variables, and the top of the stack, under which lie words to pop or to tell."""
    return f"""
    (= {array} 100) (= [{array} 1] 200)
    (asm (pushi 7) (pushi 8) (pushi 9) (ldi 1) ({"wide " * wide}{name} {array}) (sal result) (ssl top) (ssl under))
    (Note "{name}{", wide" * wide}" result {array} [{array} 1] top under)"""


def variables_source() -> str:
    opcodes = OPCODES[FIRST_VARIABLE:]
    trials = [_trial(op.name, _ARRAYS[Scope(op.number % 4)], wide) for op, wide in product(opcodes, (False, True))]
    return f"""
(script# 2)
(public variables 0)
(local [locals 2] result top under)
(procedure (Try first second &tmp [temporaries 2]) {"".join(trials)})
(instance variables of Object (method (doit) (Try 0 0)))
"""
