"""The compiler makes the bytes that SCI Companion makes, and says which line each of them came from."""

import pytest

from sci0.formats import script
from sci0.formats.container import Key, build_patch
from sci0.formats.game import Game
from sci0.formats.opcodes import routine
from sci0.formats.sco import SCO
from sci0.formats.text import parse_text
from sci0.language.compiler import Compiler
from sci0.language.errors import CompileErrors
from sci0.language.releases import CompanionRelease, release_of
from tests.support import DEMO, shared

HEAD = "(script# 20) (include sci.sh) (use Main) (use System) (local a b [list 4])\n"


def compiled(text, head=HEAD, game=DEMO):
    return Compiler(Game(game)).compile(game / "src" / "New.sc", head + text)


def listing(output, index=0):
    instructions = (instruction for _, instruction in routine(output.data, output.routines[index].start))
    return "; ".join(" ".join(map(str, (opcode.name, *operands))) for opcode, operands, _ in instructions)


def problems(text, head=HEAD):
    with pytest.raises(CompileErrors) as raised:
        compiled(text, head)
    return [f"{error.line}:{error.column}: {error.problem}" for error in raised.value.errors]


def test_every_script_of_betrayed_alliance_and_its_sco_file():
    game = Game(shared("original", "betrayed-alliance", "game"))
    compiler = Compiler(game)
    built = compiler.compile_all(map(compiler.files.source_of, game.numbers("script")))
    assert (len(built.scripts), built.tables) == (129, {})
    assert [output.number for output in built.scripts if output.data != game.read("script", output.number)] == []
    for output in built.scripts:
        assert SCO.build(output.names) == compiler.files.find(f"{output.file.stem}.sco").read_bytes()
    assert [(warning.file.name, warning.line) for warning in built.warnings] == [("rm074.sc", 208)]


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ("(+ a 1 2)", "lsl 0; ldi 3; add; ret"),
        ("(+ 1 a b)", "push1; lsl 0; lal 1; add; add; ret"),
        ("(= [list 2] a)", "lal 0; sal 4; ret"),
        ("(= [list a] 7)", "pushi 7; lal 0; sali 2; ret"),
        ("(|= [list a] 7)", "lal 0; push; lsli 2; ldi 7; or; push0; eq?; ldi 0; or; pprev; ssli 2; ret"),
        ("(Abs (++ a))", "push1; +sl 0; callk 65 2; ret"),
        ("(or a b)", "lal 0; bt 4; lal 1; bnt 2; ldi 1; ret"),
        ("(if (or (and a b) 5) (return))", "lal 0; bnt 4; lal 1; bt 4; ldi 5; bnt 1; ret; ret"),
        ("(return a)", "lal 0; ret"),
        ("(repeat (break))", "ldi 1; bnt 4; jmp 2; jmp -8; ret"),
        (
            "(switchto a (b) (7))",
            "lsl 0; dup; ldi 0; eq?; bnt 4; lal 1; jmp 8; dup; ldi 1; eq?; bnt 2; ldi 7; toss; ret",
        ),
        ("(Abs &sizeof list `a `^a)", "pushi 3; pushi 4; pushi 65; push1; callk 65 6; ret"),
        ("(Abs &rest second)", "push0; &rest 2; callk 65 0; ret"),
        ("(asm top: lea @list pushi #x callk Abs, 2 bt top)", "lea 2 2; pushi 4; callk 65 2; bt -10; ret"),
    ],
)
def test_the_instructions_that_are_chosen(body, code):
    assert listing(compiled(f"(procedure (P first second) {body})")) == code


def test_strings_are_sorted_and_read_as_companion_reads_them():
    output = compiled('(procedure (P) (Abs "b  \n c__d\\_" {a\\n\\41\\}} "b c__d\\_"))')
    [strings] = script.parse_script(output.data).all(script.Strings)
    assert strings.data == b"a\nA}\0b c  d_\0\0"


def test_pasted_punctuation_becomes_plain_unless_the_games_script_has_it(game):
    source = '(procedure (P) "\u201cIt\u2019s\xa0so\u2026\u201d")'
    assert b'"It\'s so..."\0' in compiled(source).data
    as_companion_stores = compiled(r'(procedure (P) "\93It\92s\a0so\85\94")').data
    (game / "script.020").write_bytes(build_patch(as_companion_stores, "script"))
    assert compiled(source, game=game).data == as_companion_stores


def test_quoted_arguments_go_to_the_text_resource():
    output = compiled('(text# 21) (procedure (P) (Abs "one" 5\n"two") (= a "kept"))')
    assert parse_text(output.resources[Key("text", 21)]) == ["one", "two"]
    assert listing(output).startswith("pushi 5; pushi 21; push0; pushi 5; pushi 21; push1; callk 65 10; lofsa")
    assert [place.line for place in output.texts] == [2, 3]


def test_a_header_may_be_in_studio_syntax(game):
    header = '/* (define X 1) */\n(include "old.sh")\n#ifdef SCI_1_1\n(define X 2)\n#endif\n(define Y $10) // it\'s (\n'
    (game / "src" / "old.sh").write_text("(define X 3)\n" + header)
    assert listing(compiled("(include OLD.SH) (procedure (P) (+ X Y))", game=game)) == "ldi 19; ret"


def test_each_instruction_has_the_line_of_its_expression():
    output = compiled("""(instance one of Obj
        (method (init first &tmp t [u 3])
            (if first
                (Abs
                    'look'
                    "text")
            else
                (= t 1))))""")
    [method] = output.routines
    lines = [(found.opcode.name, method.line_at(at).line) for at, found in routine(output.data, method.start)]
    assert lines == [
        *(("link", 3), ("lap", 4), ("bnt", 4), ("push2", 5), ("lofss", 6), ("lofss", 7), ("callk", 5), ("jmp", 4)),
        *(("ldi", 9), ("sat", 9), ("ret", 3)),
    ]
    assert (method.name, method.owner, method.line.line, output.routine_at(method.end)) == ("init", "one", 3, None)
    assert [variable[:3] for variable in (*method.parameters, *method.temporaries)] == [
        *(("first", 1, 1), ("t", 0, 1), ("u", 1, 3))
    ]
    assert [place.line for place in output.said_specs.values()] == [6]
    assert sorted(place.line for place in output.strings.values()) == [2, 7]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("(procedure (P) (mod 17 5))", "makes 1 of (mod 17 5)"),
        ("(procedure (P) (if (== a (or 1 2))))", "compare each value by itself"),
        ('(class A of Obj (properties text "x")) (instance i of A)', "i inherits a string"),
        ("(procedure (P) (a x: 1 y: &rest))", "with the first message"),
        ("(procedure (P) (Abs &rest (Abs 1)))", "would take the arguments"),
        ("(instance i of Obj (method (init)) (method (init)))", "never runs"),
    ],
)
def test_code_that_does_not_do_what_it_says_gets_a_warning(text, words):
    [warning] = compiled(text).warnings
    assert words in warning.problem


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("(instance i of Prop (method (init) x))", "2:16: there is no class Prop; add (use Actor)"),
        ("(use Sytem)", "did you mean System?"),
        ("(include gmae.sh)", "there is no file gmae.sh"),
        ("(procedure (P) (a = 1))", "an operator comes first"),
        ("(procedure (P) (<> a 1))", "write !="),
        ("(procedure (P) (gEgo init))", "a message ends with a colon"),
        ("(procedure (P) 70000)", "too large"),
        ("(procedure (P) (for (= a 0) a (++ a)))", "(for ((= i 0))"),
        ("(procedure (P)\n  (if a\n    (Abs 1\n    (Abs 2)\n  )\n)", "begins on line 4 lacks a )"),
        ("(procedure (P)\n  (if a)\n    (Abs 1)\n  )\n)", "begins on line 3 has a ) too many"),
        ("(local [big 32767])", "at most 32767"),
        ("(local [big 32760])", "over the limit"),
    ],
)
def test_an_error_has_a_likely_fix(text, words):
    [problem] = problems(text)
    assert words in problem


def test_all_the_mistakes_of_a_routine_are_reported():
    found = problems("(procedure (P) (Abs one (= two three)) (gEgo fuor: five))")
    assert [problem.split(": ")[0] for problem in found] == ["2:21", "2:28", "2:32", "2:46", "2:52"]


def test_a_release_is_told_by_the_games_own_script():
    assert release_of(Game(DEMO).read("script", 3), b"") == CompanionRelease()
    faulty = compiled("(procedure (P) (asm eq? toss pprev ssli 2 ldi 1 lali 2))").data
    assert release_of(faulty, b"") == CompanionRelease(misplaces_element_updates=True, folds_indexes=False)
