"""These tests compile small sources, and look at the code or run it."""

import pytest

from sci0 import Sci0Error
from sci0.formats import script, vocab
from sci0.formats.container import Key, build_patch
from sci0.formats.opcodes import decode
from sci0.formats.sco import parse_sco
from sci0.formats.script import parse_script
from sci0.language.reader import Source
from tests.support import ROOT, logged
from tools.compiler import compile_folders, compile_into

LANGUAGE = ROOT / "tests" / "language" / "sources"


@pytest.fixture
def build(tmp_path):
    def compile_files(main, **others):
        (tmp_path / "Main.sc").write_text(f"{main} (script# 0)")
        for name, text in others.items():
            (tmp_path / f"{name}.txt").write_text(text)
        return compile_folders(tmp_path).resources

    return compile_files


def instructions(resources):
    [block] = parse_script(resources[Key("script", 0)]).all(script.Code)
    found, at = [], 0
    while at < len(block.code):
        opcode, operands, at = decode(block.code, at)
        found.append((opcode.name, *operands))
    return found


def test_the_code_does_what_its_source_says(game):
    for key, data in compile_folders(LANGUAGE).resources.items():  # over the demo, for its fonts and instruments
        (game / str(key)).write_bytes(build_patch(data, key.kind))
    results = " ".join(f"(Global {number})" for number in range(1, 30))
    assert logged(f"(StartGame) (Log {results})", game) == [
        *(12, 7, -4, 2, 16, 5, -1, -1),  # arithmetic
        *(1, 0, 1, 1, 1, 0),  # logic
        *(15, 8, 0, 4, ord("c"), 105),  # arrays, addresses and &rest
        *(50, 51, 4, 2),  # control flow
        *(4, 13, 11, 27, 12),  # objects, another script, and raw code
    ]


@pytest.mark.parametrize("size", [0, 127, 128, 300])
def test_a_branch_reaches_its_label_at_any_distance(build, size):
    code = instructions(build(f"(procedure (P) (asm (jmp end) {'(dup) ' * size} end:))"))
    assert (code[0], code[size + 1]) == (("jmp", size), ("ret",))


def test_raw_instructions_name_their_operands(build):
    source = "(local a b) (procedure (P &tmp t u) (asm (+sgi b) (wide lat u) (callk Clone 2) (bytes $4c)))"
    assert instructions(build(source))[:5] == [("link", 2), ("+sgi", 1), ("lat", 1), ("callk", 4, 2), ("bad38",)]


def test_the_sco_file_names_exports_classes_and_variables():
    names = parse_sco(compile_folders(LANGUAGE).sco_files["Main.sco"])
    assert names.exports == [(0, "tester"), (1, "Note")]
    assert [(each.name, each.species, each.superclass) for each in names.classes] == [
        ("Obj", 0, 0xFFFF),
        ("Counter", 1, 0),
    ]
    assert (names.variables[:3], names.variables[-1]) == (["count", "results", ""], "greeting")


def test_a_script_can_join_a_compiled_game():
    game = compile_folders(LANGUAGE).resources
    source = Source("New.sc", '(script# 5) (instance mine of Counter (properties text "mine"))')
    joined = parse_script(compile_into(game, source))
    species, _, _, _, value, text = joined.all(script.Object)[0].values
    assert (species, value, joined.all(script.Strings)[0].texts[text]) == (1, 10, b"mine")


def test_said_specs_and_synonyms_use_the_words_groups(build):
    source = "(synonyms (gull tern)) (procedure (P) (Said 'see/gull'))"
    resources = build(source, words="imperative_verb look see\nnoun gull\nnoun+adjective tern")
    blocks = parse_script(resources[Key("script", 0)])
    assert list(blocks.all(script.SaidSpecs)[0].specs.values()) == [b"\0\1\xf2\0\2\xff"]
    assert blocks.all(script.Synonyms)[0].pairs == [(3, 2)]
    assert ("tern", 0x140, 3) in vocab.parse_words(resources[Key("vocab", 0)])


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("(local count) (procedure (P) cuont)", "Main.sc:1:30: cuont is not defined; did you mean count"),
        ("(procedure (P) (Drawpic 1))", "no procedure Drawpic; did you mean DrawPic"),
        ("(procedure (P a) (a diot:))", "no object has a property or method diot"),
        ("(procedure (P) (break))", "belongs in a loop"),
        ("(procedure (P) ((Abs 1) x: &rest))", "would take the arguments of &rest"),
        ("(procedure (P) (Said 'wave'))", "no word 'wave'"),
        ("(procedure (P) (asm (send 300)))", "send cannot take"),
        ("(class A of B) (class B of A)", "A descends from itself"),
        ("(class A) (instance a of A (properties x 1))", "no property x"),
        ("(public P 0)", "no procedure or object P"),
        ("(Abs 1)", "expected a declaration"),
    ],
)
def test_mistakes_are_named_where_they_stand(build, source, message):
    with pytest.raises(Sci0Error, match=message):
        build(source)
