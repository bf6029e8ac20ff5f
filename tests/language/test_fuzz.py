"""Whatever a source holds, the compiler gives a script or a Sci0Error."""

import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sci0 import Sci0Error
from sci0.formats.game import Game
from sci0.formats.sco import SCO
from sci0.formats.script import parse_script
from sci0.formats.text_source import compile_text, compile_words
from sci0.language.compiler import Compiler
from sci0.language.errors import MOST_ERRORS_IN_A_FILE, CompileErrors
from tests.support import DEMO

COMPILER = Compiler(Game(DEMO))
HEAD = "(script# 20) (include game.sh) (use Main) (use System) (local a [list 4])"
WORDS = [
    r"a",
    r"list",
    r"p",
    r"gEgo",
    r"self",
    r"super",
    r"Obj",
    r"Abs",
    r"P",
    r"i",
    r"argc",
    r"x",
    r"x:",
    r"y?",
    r"#x",
    r"#nope",
    r"@a",
    r"@",
    r"@list",
    r"&rest",
    r"&tmp",
    r"&sizeof",
    r"TRUE",
    r"else",
    r"of",
    r"name",
    r"species",
    r"0",
    r"1",
    r"-1",
    r"2",
    r"300",
    r"$ffff",
    r"99999",
    r"`a",
    r"`#1",
    r'"text"',
    r"{b\41}",
    r'""',
    r"'look'",
    r"'look/['",
    r"''",
    r"é",
    r"9lives",
    r"=",
    r"+=",
    r"mod=",
    r"+",
    r"-",
    r"/",
    r"mod",
    r"<<",
    r"u<",
    r"==",
    r"not",
    r"~",
    r"++",
    r"and",
    r"or",
    r"if",
    r"cond",
    r"switch",
    r"switchto",
    r"for",
    r"while",
    r"repeat",
    r"break",
    r"breakif",
    r"continue",
    r"contif",
    r"return",
    r"asm",
    r"wide",
    r"bytes",
    r"top:",
    r"top",
    r"ldi",
    r"lofsa",
    r"call",
    r"callk",
    r"calle",
    r"lea",
    r"leai",
    r"send",
    r"bt",
    r"pToa",
    r"link",
    r"define",
    r"enum",
    r"local",
    r"public",
    r"extern",
    r"synonyms",
    r"use",
    r"include",
    r"script#",
    r"text#",
    r"procedure",
    r"method",
    r"methods",
    r"properties",
    r"class",
    r"instance",
    r"game.sh",
    r"Tower.sc",
    r"System",
]


def bracketed(forms):
    return st.builds(
        lambda ends, items: ends[0] + " ".join(items) + ends[1], st.sampled_from(["()"] * 4 + ["[]"]), forms
    )


FORMS = st.recursive(st.sampled_from(WORDS), lambda inner: bracketed(st.lists(inner, max_size=5)), max_leaves=15)
PLACES = [
    "{}",
    "(text# 20) (procedure (P p) {})",
    "(procedure (P p) (repeat (if {})))",
    "(procedure (P p) (asm {}))",
    "(procedure (P {}))",
    "(instance i of Obj (method (init p) ({})))",
    "(class A of Obj (properties {})) (instance i of A)",
    "(local {})",
    "({})",
]


def compiles_or_refuses(text):
    with suppress(Sci0Error):
        output = COMPILER.compile(DEMO / "src" / "New.sc", text)
        assert parse_script(output.data).blocks and SCO.build(output.names)
        assert all(routine.lines[0].offset == routine.start < routine.end for routine in output.routines)


@given(st.sampled_from(PLACES), st.lists(FORMS, max_size=5))
def test_any_forms(place, forms):
    compiles_or_refuses(HEAD + place.format(" ".join(forms)))


@given(st.sampled_from(["Keeper.sc", "System.sc", "Saves.sc"]), st.data())
def test_a_real_source_with_a_few_words_changed(name, data):
    pieces = re.split(r"([\s()]+)", (DEMO / "src" / name).read_text())
    for _ in range(data.draw(st.integers(1, 3))):
        pieces[data.draw(st.integers(0, len(pieces) - 1))] = data.draw(FORMS | st.text(max_size=3))
    compiles_or_refuses("".join(pieces))


@given(st.sampled_from([compile_text, compile_words]), st.text('01 \n";:+\\xanoué─\x80\U0001f600', max_size=20))
def test_any_texts_and_words(build, text):
    for start in ("", '1 "', "1 noun: "):
        with suppress(Sci0Error):
            assert isinstance(build(start + text, "name"), bytes)


PATHOLOGICAL = {
    "deep brackets": "(" * 100_000,
    "many prefixes": "(procedure (P) " + "@ " * 50_000 + "a)",
    "many errors": "(procedure (P) " + " ".join(f"n{number}" for number in range(20_000)) + ")",
    "much code": "(procedure (P) " + "(= a 300) " * 20_000 + ")",
    "many arguments": "(procedure (P) (Abs " + "a " * 20_000 + "))",
    "a long string": '(procedure (P) "' + "x" * 200_000 + '")',
    "a long line of classes": " ".join(f"(class C{number} of C{number + 1})" for number in range(2000)),
    "many classes": " ".join(f"(class C{number} of Obj)" for number in range(10_000)),
    "a huge array": "(procedure (P &tmp [huge 65535]))",
    "a huge export": "(public P 65535) (procedure (P))",
}


@pytest.mark.parametrize("text", PATHOLOGICAL.values(), ids=PATHOLOGICAL)
def test_a_pathological_source_is_refused(text):
    with pytest.raises(CompileErrors) as raised:
        COMPILER.compile(DEMO / "src" / "New.sc", HEAD + text)
    assert len(raised.value.errors) <= MOST_ERRORS_IN_A_FILE + 1


def test_the_deepest_nesting_that_is_allowed_compiles():
    for opening in ("(if a ", "(Abs ", "(a x: ", "(and a ", "(= a ", "[list ", "(switch a (1 ", "(breakif "):
        depth = 97 // (opening.count("(") or 1)
        closing = "]" if opening[0] == "[" else ")" * opening.count("(")
        text = f"{HEAD} (procedure (P) (repeat {opening * depth} a {closing * depth}))"
        assert COMPILER.compile(DEMO / "src" / "New.sc", text).routines
