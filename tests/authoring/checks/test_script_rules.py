"""These tests plant ordinary mistakes in Gull Point's sources, and run the script rules on the result."""

import json
import shutil

import pytest

from sci0 import Game
from sci0.authoring.checks.checker import Checker
from sci0.authoring.checks.scripts.floorplan import FloorSurvey
from sci0.authoring.checks.scripts.vocab_tables import check_vocab_tables
from sci0.formats.container import Key, build_patch
from sci0.formats.view import ViewResource
from sci0.formats.vocab import CLASSES, WORDS, Table, parse_classes, parse_words
from tests.support import DEMO, save_picture, save_view, shared, source_lines
from tools.compiler import compile_folders

DOOR = "((Said 'look,open,close/door') (Print \"It stands open, on the left.\"))"
FIRE = "(fire init: setCycle: Forward)"
ENTRY = "(gEgo posn: 76 142 loop: loopE init:)"
ROOM = "picture COTTAGE horizon 100"
LONG = "Far too many words. " * 50


def said(*specs):
    """This replaces the door's clause by one for each spec, each with an answer of its own."""
    return DOOR, " ".join(f'((Said {spec}) (Print "So {index}."))' for index, spec in enumerate(specs))


def does(code):
    """This adds code to the room's init."""
    return FIRE, f"{FIRE} {code}"


# Each has a text in the cottage's script, its replacement, the finding's severity and rule, and some of its words.
MISTAKES = {
    "picture": (ROOM, "picture 77 horizon 100", "error missing-resource", "pic.077 not found"),
    "declared view": ("view vFire x 118", "view 77 x 118", "error missing-resource", "view 77"),
    "sent view": (*does("(gEgo view: (if gScore 77 else vWren))"), "error missing-resource", "view 77"),
    "icon": (*does('(Print "So." #icon 77 0 0)'), "error missing-resource", "view 77"),
    "icon's loop": (*does('(Print "So." #icon vFire 9 0)'), "warning missing-resource", "loop 9 of view 3"),
    "loop": (*does("(fire loop: 9)"), "warning missing-resource", "loop 9 of view 3"),
    "bare icon": (*does('(Print "So." #icon vFire #title "A")'), "warning bad-icon", "#icon 3 0 0"),
    "font": (*does('(Display "So." dsFONT 77)'), "error missing-resource", "font 77"),
    "text": (*does("(Display 77 0)"), "error missing-resource", "text 77"),
    "sound": (*does("(Load rsSOUND 77)"), "error missing-resource", "sound 77"),
    "script": (*does("((ScriptID 77) init:)"), "error missing-resource", "script 77"),
    "export": (*does("((ScriptID 3 4) init:)"), "error missing-resource", "export 4"),
    "room": ("newRoom: OUTSIDE", "newRoom: 77", "error missing-resource", "script 77"),
    "same answer as an earlier or": (
        DOOR,
        "((or (Said 'ring/bell') (Said 'take/bell')) (gEgo loop: 1)) ((Said 'ring/bell/rope') (gEgo loop: 1))",
        "note bad-said",
        "the same answer",
    ),
    "refused spec": (*said("'look&take'"), "error bad-said", "Bad Said Spec"),
    "no spec": (*said(""), "error bad-said", "no spec"),
    "string for a spec": (*said('"look"'), "error bad-said", "single quotes"),
    "two slashes in brackets": (*said("'ring[//!*]'"), "error bad-said", "Write 'ring/[/!*]'."),
    "noun for a verb": (*said("'cottage'"), "warning bad-said", "No sentence"),
    "forgotten slash": (
        DOOR,
        "((Said 'ring>') (if (Said 'bell') (Print \"So.\")))",
        "warning bad-said",
        "Put a slash before it: '/bell'.",
    ),
    "preposition for a noun": (*said("'ring/under'"), "warning bad-said", "write 'ring<under'."),
    "same spec twice": (*said("'ring/bell'", "'ring/bell'"), "warning bad-said", "join the two answers"),
    "same spec and answer twice": (
        DOOR,
        "((Said 'ring/bell') (gEgo loop: 1)) ((Said 'ring/bell') (gEgo loop: 1))",
        "note bad-said",
        "the same answer",
    ),
    "wide spec first": (*said("'ring/bell'", "'ring/bell/rope'"), "warning bad-said", "move it above"),
    "claiming spec": (DOOR, "((Said 'ring') (if (Said '/bell') (Print \"So.\")))", "warning bad-said", "with >"),
    "other verb": (
        DOOR,
        "((Said 'ring>') (if (Said 'take/bell') (Print \"So.\")))",
        "warning bad-said",
        "another word",
    ),
    "colour": ("onControl:) WAY_OUT", "onControl:) ctlGREY", "warning absent-control", "ctlGREY"),
    "entry": (ENTRY, "(gEgo posn: 160 20 init:)", "warning absent-control", "From room 1 the ego enters at 160,20"),
    "exit": (ROOM, f"{ROOM} east TOWER", "warning absent-control", "east exit"),
    "selector": (*does("(fire setMotion: 0)"), "error unknown-selector", "setMotion: to fire"),
    "character": (*does('(Print "So \N{LIGHT SHADE}.")'), "warning missing-letter", "176"),
    "tall dialog": (*does(f'(Print "{LONG}")'), "error dialog-size", "pixels high"),
}
HARMLESS = {
    "corrected spec": said("'ring/[/!*]'"),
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
    """This returns a copy of Gull Point with one change to the cottage's script."""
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
def test_what_only_looks_like_a_mistake_is_not_reported(tmp_path, old, new):
    assert findings(plant(tmp_path, old, new)) == []


def test_a_colour_behind_a_wall(game):
    save_picture(game, 2, *source_lines(game, 2), "colour-off", "priority-off", "control 15", "line 68,0 68,189")
    assert ["cannot get there" in found.message for found in findings(game) if "tests" in found.message] == [True]


def test_faults_of_a_room_that_nothing_leads_to_are_notes(tmp_path):
    game = plant(tmp_path, ROOM, "picture 77 horizon 100")
    (game / "script.002").rename(game / "script.050")
    assert [(finding.number, finding.severity, finding.rule) for finding in findings(game)] == [
        (50, "note", "unused-room"),
        (50, "note", "missing-resource"),
    ]


def severities(game, rule):
    return [(found.number, found.severity) for found in findings(game) if found.rule == rule]


def test_a_missing_resource_is_named_in_its_finding(tmp_path):
    [found] = findings(plant(tmp_path, ROOM, "picture 77 horizon 100"))
    assert found.missing == Key("pic", 77)


def test_a_direction_for_a_view_with_one_loop_is_a_note(tmp_path):
    game = plant(tmp_path, *does("(DrawCel 77 3 0 0 0 -1) (DrawCel 77 4 0 0 0 -1)"))
    save_view(game, 77, ViewResource(Game(game).view(3).loops[:1]))
    assert severities(game, "missing-resource") == [(2, "warning"), (2, "note")]


def add_to_tower(game, code):
    """This adds code to the tower's init."""
    source = game / "src" / "Tower.sc"
    source.write_text(source.read_text().replace("(gFeatures", f"{code} (gFeatures", 1))
    (game / "script.003").write_bytes(build_patch(compile_folders(game / "src").resources[Key("script", 3)], "script"))


@pytest.mark.parametrize(
    ("old", "new", "severity"),
    [
        (DOOR, "((Said 'ring/bell') (self newRoom: TOWER))", "warning"),
        (ROOM, f"{ROOM} east TOWER", "note"),
        (*does("(if (& (gEgo onControl:) ctlGREY) (self newRoom: TOWER))"), "note"),
    ],
    ids=["open exit", "walled-off edge", "missing colour"],
)
def test_an_entrance_in_a_wall_is_a_warning_only_if_the_exit_to_it_can_be_reached(tmp_path, old, new, severity):
    game = plant(tmp_path, old, new)
    add_to_tower(game, "(if (== gPreviousRoomNumber COTTAGE) (gEgo posn: 20 20))")
    assert [found.severity for found in findings(game) if "From room 2" in found.message] == [severity]


def test_a_cutscene_that_walks_to_a_computed_place_does_not_open_a_walled_off_edge(tmp_path):
    cutscene = """(instance scene of Script
        (method (changeState) (gEgo illegalBits: 0 setMotion: MoveTo (fire x?) (fire y?))))
        (instance cottage of Room (properties east TOWER"""
    game = plant(tmp_path, "(instance cottage of Room\n    (properties", cutscene)
    survey = FloorSurvey(Game(game))
    assert {way.to: survey.is_open(way) for way in survey.exits(2)} == {1: True, 3: False}


def test_a_room_behind_a_walled_off_edge_is_unused(tmp_path):
    game = plant(tmp_path, ROOM, f"{ROOM} east 50")
    shutil.copy(game / "script.002", game / "script.050")
    assert severities(game, "absent-control") == [(2, "warning"), (50, "note")]
    [unused] = [found for found in findings(game) if found.rule == "unused-room"]
    assert "cannot get to the exit that leads from room 2 to room 50" in unused.message


def test_the_edges_of_a_room_that_leaves_by_a_door_are_notes(tmp_path):
    game = plant(tmp_path, ROOM, f"{ROOM} west OUTSIDE east TOWER")
    assert severities(game, "absent-control") == [(2, "note")]


def test_a_leftover_test_for_an_exit_is_a_note(tmp_path):
    game = plant(tmp_path, *does("(if (& (gEgo onControl:) ctlGREY) (self newRoom: TOWER))"))
    assert severities(game, "absent-control") == [(2, "note")]


def rewrite_words(game, change):
    words = change(parse_words(Game(game).read("vocab", 0)))
    (game / "vocab.000").write_bytes(build_patch(WORDS.build(words), "vocab"))


def test_a_word_without_a_class(game):
    [oar] = [word.group for word in parse_words(Game(game).read("vocab", 0)) if word.text == "oar"]
    rewrite_words(game, lambda words: [word._replace(classes=0) if word.group == oar else word for word in words])
    [found] = findings(game)
    assert '"oar" has no word class' in found.message


def test_a_word_that_is_out_of_order(game):
    [oar] = [word for word in parse_words(Game(game).read("vocab", 0)) if word.text == "oar"]
    rewrite_words(game, lambda words: [*(word for word in words if word.group != oar.group), oar])
    [found] = findings(game)
    assert 'out of order, so the parser never finds "oar"' in found.message


@pytest.mark.parametrize("number", [0, 900, 901, 994, 996, 997, 999])
@pytest.mark.parametrize("share", [0, 0.3, 0.77])
def test_a_table_that_is_cut_short_is_an_error(game, number, share):
    data = Game(game).read("vocab", number)
    length = int(len(data) * share) | 1 if share else 0
    (game / f"vocab.{number:03}").write_bytes(build_patch(data[:length], "vocab"))
    found = Checker(Game(game)).check_resources()
    assert [(finding.kind, finding.number, finding.severity) for finding in found] == [("vocab", number, "error")]


def test_a_missing_selector_table_is_a_warning(tmp_path):
    for key, resource in Game(DEMO).resources.items():
        if key != Key("vocab", 997):
            (tmp_path / str(key)).write_bytes(build_patch(resource.read(), key.kind))
    assert [(found.number, found.severity) for found in check_vocab_tables(Game(tmp_path))] == [(997, "warning")]


@pytest.mark.parametrize(("line", "severity"), [(0, "note"), (1, "warning")])
def test_a_hidden_spec_is_a_note_if_its_line_is_another_rooms(tmp_path, line, severity):
    game = plant(tmp_path, DOOR, f"((Said 'ring') (gEgo loop: 1)) ((Said 'ring/bell') (Display 3 {line}))")
    add_to_tower(game, "(Display 3 0)")
    (game / "text.003").write_bytes(build_patch(b"One\0Two\0", "text"))
    assert severities(game, "bad-said") == [(2, severity)]


def test_a_line_beyond_a_text(tmp_path):
    game = plant(tmp_path, *does("(Display 7 1) (Display 7 2)"))
    (game / "text.007").write_bytes(build_patch(b"One\0Two\0", "text"))
    assert [(finding.severity, "line 2 of text 7" in finding.message) for finding in findings(game)] == [
        ("error", True)
    ]


def test_a_word_that_has_left_the_vocabulary(game):
    words = parse_words(Game(game).read("vocab", 0))
    [oar] = [word.group for word in words if word.text == "oar"]
    (game / "vocab.000").write_bytes(build_patch(WORDS.build([word for word in words if word.group != oar]), "vocab"))
    [found] = findings(game)
    assert (found.number, found.within, found.rule, f"group {oar}" in found.message) == (2, "oar", "bad-said", True)


def test_without_a_selector_table_kernel_calls_are_still_read(tmp_path):
    game = plant(tmp_path, *said("'look&take'"))
    (game / "vocab.997").write_bytes(build_patch(b"", "vocab"))
    assert [(finding.severity, finding.rule) for finding in findings(game)] == [("error", "bad-said")]


def test_a_class_table_that_has_lost_a_class(game):
    classes = parse_classes(Game(game).read("vocab", 996))
    (game / "vocab.996").write_bytes(build_patch(CLASSES.build(Table(classes[:-1])), "vocab"))
    assert {
        (finding.rule, "class table" in finding.message) for finding in findings(game) if finding.severity == "error"
    } == {("stale-script", True)}


def test_a_script_from_a_game_with_other_selectors(game, tmp_path):
    other = shutil.copytree(DEMO / "src", tmp_path / "other")
    main = other / "Main.sc"
    main.write_text(main.read_text().replace("(method (init)", "(method (aa)) (method (bb)) (method (init)", 1))
    (game / "script.003").write_bytes(build_patch(compile_folders(other).resources[Key("script", 3)], "script"))
    [found] = [finding for finding in findings(game) if finding.rule == "stale-script"]
    assert (found.number, "selector table" in found.message) == (3, True)


def test_json_numbers_and_silence(sci0, tmp_path):
    game = plant(tmp_path, ROOM, "picture 77 horizon 100")
    outcome = sci0("check", game, 2, "--json")
    assert (outcome.code, [finding["rule"] for finding in json.loads(outcome.out) if finding.get("script") == 2]) == (
        1,
        ["missing-resource"],
    )
    assert sci0("check", game, 1).code == 0
    (game / "sci0.toml").write_text("[ignore]\nmissing-resource = [2]\n")
    assert sci0("check", game).code == 0


def test_betrayed_alliance():
    found = findings(shared("original", "betrayed-alliance", "game"))
    for script, rule, words in [
        (11, "missing-resource", "picture 11"),
        (11, "unused-room", "room 11"),
        (142, "bad-said", "no spec"),
        (40, "absent-control", "ctlGREY"),
        (40, "absent-control", "From room 20 the ego enters at 17,120"),
    ]:
        assert any((finding.number, finding.rule) == (script, rule) and words in finding.message for finding in found)
    assert [finding.number for finding in found if finding.severity == "error"] == [66]
