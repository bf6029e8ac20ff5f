"""The scene language gives the values that Sierra's would, and explains a mistake with its place."""

import pytest

from sci0 import Sci0Error
from tests.support import ROOM, logged, play


@pytest.mark.parametrize(
    ("scene", "values"),
    [
        ("(Log (+ 1 2 3) (- 5) (- 5 7) (* 200 200) (/ -7 2) (mod -7 3))", [6, -5, -2, -25536, -3, 2]),
        ("(Log $FFFF %101 `a 40000 (<< 1 15) (>> -1 12) (~ 0) (^ 6 3))", [-1, 5, 97, -25536, -32768, 15, -1, 5]),
        ('(Log (< 1 2 3) (< 1 3 2) (u< 1 -1) (== "a" "a") (!= 1 1) (not 0) (not ""))', [1, 0, 1, 1, 0, 1, 0]),
        ("(Log (and 1 2) (and 0 (Log 9)) (or 0 3) (or 4 (Log 9)))", [2, 0, 3, 4]),
        ("(define A 2) (define B (* A 3)) (Log B)", [6]),
        ("(local a b = 5 c) (+= a 2) (++ b) (-- c) (Log a b c)", [2, 6, -1]),
        ("(Log (if 0 1 else 2) (if 1 3) (if 0 3))", [2, 3, 0]),
        ("(= x 2) (Log (cond ((== x 1) 10) ((== x 2) 20) (else 30)) (switch x (1 10) (else 30)))", [20, 30]),
        ("(= i 0) (while (< i 2) (Log i) (++ i))", [0, 1]),
        ("(for ((= i 0)) (< i 9) ((++ i)) (switch i (1 (continue)) (3 (break))) (Log i))", [0, 2]),
        ("(repeat (Log (+ 1 (break)))) (Log 7)", [7]),
        ("(Log (F 5)) (procedure (F n) (if (< n 2) (return 1)) (* n (F (- n 1))))", [120]),
        ("(= t 1) (procedure (P a b &tmp t) (= t 5) (Log a b t)) (P 3) (Log t)", [3, 0, 5, 1]),
        ('(Log (Format "%d|%3d|%-3d|%03d|%u|%x|%c|%s|%%" -1 2 3 4 -1 255 65 "s"))', ["-1|  2|3  |004|65535|ff|A|s|%"]),
        ('(Format @line "n=%d" 4) (Log line {braces})', ["n=4", "braces"]),
        ("(Log {a__b  \t\n c\\_d} {\\41\\82\\0a})", ["a  b c_d", "Aé\n"]),
        (r"(Log {\q\4z\n\}\\})", ["\\q\\4z\n}\\"]),
        (r'(Log "a_b  \41\q")', ["a_b  41q"]),
        ("(Log `#1 `#0 `^c `^C `@a `@Z `# `^ `[)", [0x3B00, 0x4400, 3, 3, 0x1E00, 0x2C00, 35, 94, 91]),
        ("(Log ignAct KEY_F1 KEY_a KEY_A KEY_ALT_m KEY_NUMPAD7)", [0x4000, 0x3B00, 97, 65, 0x3200, 0x4700]),
        ("(Log evSAID rsFONT sndFADE UPLEFT smMENU_ENABLE evPEEK)", [128, 0x87, 10, 8, 112, -32768]),
        ("(Log notUpd KEY_PAGEUP KEY_PAGEDOWN)", [4, 0x4900, 0x5100]),
        ("(procedure (Said a) a) (= Script 2) (Log (Said Script))", [2]),
        ('(Log "one\n      two")', ["one two"]),
        (ROOM + "(Wait 30) (Cycles 2) (Log (GetTime)) (= speed 1) (Cycles 2) (Log (GetTime))", [42, 44]),
        ("(Log nwTITLE wTitled clRED vRED ctlWHITE cWHITE dpOPEN_LEFT WIPERIGHT)", [4, 4, 12, 4, -32768, -32768, 3, 3]),
        ("(Log (a x?)) (instance a of Act (properties x (+ 1 2)))", [3]),
        ("(= n 4) (instance a of Actor (properties x n)) (Log (a x?) (a y:7, y?))", [4, 7]),
        ('(Log\xa0"a\xa0b")', ["a b"]),
        ("(= day 3) (Log day)", [3]),
        ("(= SPEED 3) (Log speed)", [3]),
        ('(TextSize @w @h "abc" 0) (Log (== w (TextWidth "abc" 0)) h)', [1, 8]),
        ("(instance a of Prop (method (doit) (+= x 2) (super doit:))) (a init:) (Cycles 3) (Log (a x?))", [6]),
        ("(= b (Actor new:)) (b x: 5) (Log (b x?) (Actor x?))", [5, 0]),
    ],
)
def test_each_form_gives_its_value(scene, values):
    assert logged(scene) == values


def test_letter_case_does_not_matter():
    scene = (
        ROOM
        + "(instance Ego of Actor (properties x 50 y 180))"
        + "(Ego init: setMotion: MoveTo 80 180) (Cycles 3) (Log (Ego x?) clMAROON)"
    )
    assert logged(scene) == logged(scene.lower()) == logged(scene.upper()) == [59, 4]


def test_random_is_seeded_and_inclusive():
    scene = "(for ((= i 0)) (< i 50) ((++ i)) (Log (Random 1 3)))"
    assert logged(scene, seed=1) == logged(scene, seed=1) != logged(scene, seed=2)
    assert set(logged(scene)) == {1, 2, 3}


def test_a_count_may_exceed_16_bits():
    assert play("(Wait 100000)").ticks == 100_000


@pytest.mark.parametrize(
    ("scene", "message"),
    [
        ("\n  (DrawPik 1)", "2:4: unknown call DrawPik; did you mean DrawPic?"),
        ("(Log clREDD)", "1:6: unknown name clREDD; did you mean clRED?"),
        ("(instance a of Actor) (a setMoton: 0)", "unknown selector setMoton; did you mean setMotion?"),
        ("(instance a of Aktor)", "did you mean Actor?"),
        ("(instance a of View) (a setMotion: 0)", "a is a View, which has no setmotion:"),
        ("(instance a of Actor (properties vieu 1))", "Actor has no property vieu; did you mean view?"),
        ('(Print "a" #titel "b")', "did you mean title?"),
        ("(Log `#11)", "1:6: `#11 is not a key"),
        ("(Log 1]", "1:7: unexpected ]"),
        ("(if (Said 'look/door') 1)", "1:11: '...' is a Said spec, a part of Sierra's language that scenes lack"),
        ("(Said)", "Said is part of Sierra's language that scenes lack"),
        ("(local [line 40])", "1:8: arrays are part of Sierra's language that scenes lack"),
        ("(procedure (P &tmp [line 40]))", "arrays are part of"),
        ("(class Door of Prop (properties) (method (init)))", "1:2: class is part of Sierra's language"),
        ("(instance s of Script)", "1:16: Script is part of Sierra's language"),
        ("(instance a of Actor) (a setScript: 0)", "setScript is part of Sierra's language"),
        ("(instance a of Actor) (a setMotion: Follow a)", "scenes lack; their one motion is MoveTo"),
        ("(script# 1) (include game.sh)", "script# is part of Sierra's language"),
        ("(Print 'a')", "straight double quotes"),
        ('(Print "a" #at 1)', "too few arguments; write (#at x y)"),
        ("(DrawPic)", "write (DrawPic number [style] [clear] [palette])"),
        ('(DrawPic "one")', "DrawPic's number must be a number, not 'one'"),
        ("(DrawPic 999)", "has no pic.999"),
        ("(Log (/ 1 0))", "1:6: division by zero"),
        ("(Log 70000)", "does not fit in 16 bits"),
        ("(Log 1.5)", "not a whole number"),
        ("(Log (+ 1 2)", "1:1: this bracket is never closed"),
        ("(Log 1))", "1:8: unexpected )"),
        ('(Log "a)', "1:6: this string is never closed"),
        ("(Print “a”)", "straight double quotes"),
        ('(Display "€")', "have no '€'"),
        ("DrawPic 1", "write (DrawPic ...)"),
        ("(= ab 1) (= AB 2)", "1:13: the variables ab and AB differ only in letter case"),
        ("(Log 1)\n(procedure (F ab aB) (= AB 1))", "2:25: AB could mean aB or ab"),
        ("(Log clred)", "could mean cLRED or clRED"),
        ("(break)", "inside a loop"),
        ("(= w (NewWindow 0 0 9 9)) (DisposeWindow w) (DisposeWindow w)", "already closed"),
        ('(Assert (> 1 2) "one is more")', "1:1: assertion failed: one is more"),
        ("(" * 101, "nest deeper than the limit of 100"),
        ("(procedure (F) (F)) (F)", "calls nest deeper than the limit of 100"),
        ("(instance a of Prop (method (doit) (Cycles 1))) (a init:) (Cycles 1)", "calls nest deeper"),
        ("(repeat (NewWindow 0 0 9 9))", "256 windows are open"),
        ('(= s "ab") (repeat (= s (Format "%s%s" s s)))', "over the limit of 32,767"),
        ("(repeat (Press 13))", "queued"),
        ("(repeat ((View new:) init:))", "the cast has 1000 members"),
        ("(Wait 99999999)", "8 hours"),
        ("(instance a of Actor) (a __class__:)", "unknown selector"),
        ("(instance a of Actor) (a stage?)", "unknown selector"),
    ],
)
def test_a_mistake_gets_a_message_that_explains_it(scene, message):
    with pytest.raises(Sci0Error) as caught:
        play(scene)
    assert message in str(caught.value)


@pytest.mark.parametrize("name", ["Fellow", "door2", "gEgo", "Round"])
def test_only_a_near_miss_is_offered(name):
    with pytest.raises(Sci0Error, match=f"unknown name {name}$"):
        play(f"(Log {name})")


def test_an_error_shows_its_line():
    with pytest.raises(Sci0Error) as caught:
        play("(Log 1)\n(Log\toops)\n(Log 3)")
    assert caught.value.excerpt == "    (Log oops)\n         ^"
