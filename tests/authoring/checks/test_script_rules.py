"""The script rules, on ordinary mistakes that are planted in Gull Point's sources."""

import json
import shutil

import pytest

from sci0 import Game
from sci0.authoring.checks import Checker
from sci0.formats.container import Key, build_patch
from sci0.formats.vocab import CLASSES, WORDS, Table, parse_classes, parse_words
from tests.support import DEMO, save_picture, source_lines
from tools.compiler import compile_folders

DOOR = "((Said 'look,open,close/door') (Print \"It stands open, on the left.\"))"
FIRE = "(fire init: setCycle: Forward)"
ENTRY = "(gEgo posn: 76 142 loop: loopE init:)"
ROOM = "picture COTTAGE horizon 100"
LONG = "Far too many words. " * 50


def said(*specs):
    return DOOR, " ".join(f'((Said {spec}) (Print "So."))' for spec in specs)


def does(code):
    return FIRE, f"{FIRE} {code}"


# What to replace in the cottage's script and with what; the finding's severity and rule; and some of its words.
MISTAKES = {
    "picture": (ROOM, "picture 77 horizon 100", "error missing-resource", "pic.077 not found"),
    "declared view": ("view vFire x 118", "view 77 x 118", "error missing-resource", "view 77"),
    "sent view": (*does("(gEgo view: (if gScore 77 else vWren))"), "error missing-resource", "view 77"),
    "icon": (*does('(Print "So." #icon 77 0 0)'), "error missing-resource", "view 77"),
    "loop": (*does("(fire loop: 9)"), "warning missing-resource", "loop 9 of view 3"),
    "bare icon": (*does('(Print "So." #icon vFire #title "A")'), "warning missing-resource", "#icon 3 0 0"),
    "font": (*does('(Display "So." dsFONT 77)'), "error missing-resource", "font 77"),
    "text": (*does("(Display 77 0)"), "error missing-resource", "text 77"),
    "sound": (*does("(Load rsSOUND 77)"), "error missing-resource", "sound 77"),
    "script": (*does("((ScriptID 77) init:)"), "error missing-resource", "script 77"),
    "export": (*does("((ScriptID 3 4) init:)"), "error missing-resource", "export 4"),
    "room": ("newRoom: OUTSIDE", "newRoom: 77", "error missing-resource", "script 77"),
    "refused spec": (*said("'look&take'"), "error bad-said", "Bad Said Spec"),
    "no spec": (*said(""), "error bad-said", "no spec"),
    "string for a spec": (*said('"look"'), "error bad-said", "single quotes"),
    "noun for a verb": (*said("'cottage'"), "warning bad-said", "No sentence"),
    "wide spec first": (*said("'ring/bell'", "'ring/bell/rope'"), "warning bad-said", "go to the earlier"),
    "claiming spec": (DOOR, "((Said 'ring') (if (Said '/bell') (Print \"So.\")))", "warning bad-said", "with >"),
    "other verb": (
        DOOR,
        "((Said 'ring>') (if (Said 'take/bell') (Print \"So.\")))",
        "warning bad-said",
        "another word",
    ),
    "colour": ("onControl:) WAY_OUT", "onControl:) ctlGREY", "warning absent-control", "ctlGREY"),
    "entry": (ENTRY, "(gEgo posn: 160 20 init:)", "warning absent-control", "From room 1 the hero enters at 160,20"),
    "exit": (ROOM, f"{ROOM} east TOWER", "warning absent-control", "east exit"),
    "selector": (*does("(fire setMotion: 0)"), "error unknown-selector", "setMotion: to fire"),
    "letter": (*does('(Print "So \N{LIGHT SHADE}.")'), "warning missing-letter", "176"),
    "tall dialog": (*does(f'(Print "{LONG}")'), "error dialog-size", "pixels high"),
}
HARMLESS = {
    "narrow spec first": said("'ring/bell/rope'", "'ring/bell'"),
    "two halves": said("'ring/bell'", "'ring/bell,rope'"),
    "spec that does not claim": (DOOR, "((Said 'ring>') (if (Said '/bell') (Print \"So.\")))"),
    "unclaimed": (DOOR, "((Said 'ring') (event claimed: FALSE) (if (Said '/bell') (Print \"So.\")))"),
    "entry that is replaced": (ENTRY, f"(gEgo posn: 160 20) {ENTRY}"),
    "entry through walls": (ENTRY, "(gEgo illegalBits: 0 posn: 160 20 init:)"),
    "code that cannot run": does("(if FALSE (gEgo view: 77))"),
    "loop of another view": does("(fire view: vWren) (fire loop: 4)"),
}


def plant(folder, old, new):
    """Gull Point with one change to the cottage's script."""
    game = shutil.copytree(DEMO, folder / "planted")
    source = game / "src" / "Cottage.sc"
    assert old in source.read_text()
    source.write_text(source.read_text().replace(old, new), "utf-8")
    (game / "script.002").write_bytes(build_patch(compile_folders(game / "src").resources[Key("script", 2)], "script"))
    return game


def findings(game):
    return Checker(Game(game)).check_scripts()


def test_gull_point_is_clean():
    assert findings(DEMO) == []


@pytest.mark.parametrize(("old", "new", "kind", "words"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_is_found(tmp_path, old, new, kind, words):
    [found] = findings(plant(tmp_path, old, new))
    assert (found.number, f"{found.severity} {found.rule}") == (2, kind)
    assert words in found.message


@pytest.mark.parametrize(("old", "new"), HARMLESS.values(), ids=HARMLESS)
def test_what_only_looks_like_one_is_not(tmp_path, old, new):
    assert findings(plant(tmp_path, old, new)) == []


def test_a_colour_behind_a_wall(game):
    save_picture(game, 2, *source_lines(game, 2), "colour-off", "priority-off", "control 15", "line 68,0 68,189")
    assert ["cannot get there" in found.message for found in findings(game) if "tests" in found.message] == [True]


def test_faults_of_a_room_that_nothing_leads_to_are_notes(tmp_path):
    game = plant(tmp_path, ROOM, "picture 77 horizon 100")
    (game / "script.002").rename(game / "script.050")
    assert [(it.number, it.severity, it.rule) for it in findings(game)] == [
        (50, "note", "unused-room"),
        (50, "note", "missing-resource"),
    ]


def test_a_line_beyond_a_text(tmp_path):
    game = plant(tmp_path, *does("(Display 7 1) (Display 7 2)"))
    (game / "text.007").write_bytes(build_patch(b"One\0Two\0", "text"))
    assert [(it.severity, "line 2 of text 7" in it.message) for it in findings(game)] == [("error", True)]


def test_a_word_that_has_left_the_vocabulary(game):
    words = parse_words(Game(game).read("vocab", 0))
    [oar] = [word.group for word in words if word.text == "oar"]
    (game / "vocab.000").write_bytes(build_patch(WORDS.build([word for word in words if word.group != oar]), "vocab"))
    [found] = findings(game)
    assert (found.number, found.within, found.rule, f"group {oar}" in found.message) == (2, "oar", "bad-said", True)


def test_without_a_selector_table_kernel_calls_are_still_read(tmp_path):
    game = plant(tmp_path, *said("'look&take'"))
    (game / "vocab.997").write_bytes(build_patch(b"", "vocab"))
    assert [(it.severity, it.rule) for it in findings(game)] == [("error", "bad-said")]


def test_other_tables(game):
    classes = parse_classes(Game(game).read("vocab", 996))
    (game / "vocab.996").write_bytes(build_patch(CLASSES.build(Table(classes[:-1])), "vocab"))
    assert {(it.rule, "class table" in it.message) for it in findings(game) if it.severity == "error"} == {
        ("stale-script", True)
    }


def test_a_script_from_a_game_with_other_selectors(game, tmp_path):
    other = shutil.copytree(DEMO / "src", tmp_path / "other")
    main = other / "Main.sc"
    main.write_text(main.read_text().replace("(method (init)", "(method (aa)) (method (bb)) (method (init)", 1))
    (game / "script.003").write_bytes(build_patch(compile_folders(other).resources[Key("script", 3)], "script"))
    [found] = [it for it in findings(game) if it.rule == "stale-script"]
    assert (found.number, "selector table" in found.message) == (3, True)


def test_json_numbers_and_silence(sci0, tmp_path):
    game = plant(tmp_path, ROOM, "picture 77 horizon 100")
    outcome = sci0("check", game, 2, "--json")
    assert (outcome.code, [it["rule"] for it in json.loads(outcome.out) if it.get("script") == 2]) == (
        1,
        ["missing-resource"],
    )
    assert sci0("check", game, 1).code == 0
    (game / "sci0.toml").write_text("[ignore]\nmissing-resource = [2]\n")
    assert sci0("check", game).code == 0


def test_betrayed_alliance(betrayed_alliance):
    game = betrayed_alliance.parents[2] / "original" / "betrayed-alliance" / "game"
    found = findings(game)
    for script, rule, words in [
        (11, "missing-resource", "picture 11"),
        (11, "unused-room", "room 11"),
        (142, "bad-said", "no spec"),
        (40, "absent-control", "ctlGREY"),
        (40, "absent-control", "From room 20 the hero enters at 17,120"),
    ]:
        assert any((it.number, it.rule) == (script, rule) and words in it.message for it in found)
    assert [it.number for it in found if it.severity == "error"] == [66]
