"""Each kind of edit that a player could notice makes one finding, with a scene and a line."""

import shutil
from pathlib import Path

import pytest

from sci0 import Game
from sci0.formats.container import build_patch
from sci0.formats.pic_source import compile_picture, dump_picture
from sci0.formats.view import VIEW, parse_view
from tests.authoring.comparison.support import compare, edit, line_of
from tests.authoring.explorer.support import FIRE, PET, SEARCH
from tests.support import DEMO


def test_a_changed_answer_is_shown_side_by_side_and_its_scene_is_a_test(sci0, game):
    edit(game, ("Cottage.sc", PET, '(Print "He purrs <softly>.")'))
    outcome, [finding] = compare(sci0, game)
    assert (outcome.code, finding["rule"], finding["script"], finding["what"]) == (1, "changed", 2, "the answer")
    assert finding["before"].startswith('"One ear') and finding["after"] == '"He purrs <softly>."'
    assert (finding["file"], finding["line"]) == line_of(game, "Cottage.sc", "purrs")
    page = Path("found/index.html").read_text("utf-8")
    assert "He purrs &lt;softly&gt;." in page and "<softly>" not in page and page.count('alt="The screen') == 2
    assert sci0("play", finding["scene"], "--game", game, "--headless").code == 0
    assert sci0("play", finding["scene"], "--game", DEMO, "--headless").code == 1


@pytest.mark.parametrize(
    ("file", "old", "new", "what", "after"),
    [
        ("Cottage.sc", "'pet,talk/cat'", "'pet,talk,eat/cat'", "the answer", "One ear"),
        ("Cottage.sc", "'pet,talk/cat'", "'pet/cat'", "the answer", "Only the wind"),
        ("Cottage.sc", "((Said 'open,unlock/chest,dresser') (Print", "((Said 'eat/rug') (Print", "the answer", ""),
        ("Cottage.sc", PET, f"{PET} (+= gScore 7)", "the score", "7"),
        ("Cottage.sc", PET, f"{PET} (gEgo get: iFish)", "the inventory", 'with "Herring"'),
        ("Cottage.sc", PET, f"{PET} (User canControl: 0)", "the player's control", "but not walk"),
        ("Cottage.sc", PET, f"{PET} (SetCursor 999 0)", "the cursor", "hidden"),
        ("Cottage.sc", PET, f"{PET} (DrawPic 77)", "the game", "crashes"),
        ("Cottage.sc", PET, f"{PET} (miaow play:)", "the sound", "sound"),
        ("Cottage.sc", PET, f"{PET[:-1]} #at -1 20)", "the screen", "colour"),
        ("Cottage.sc", "vFire x 118", "vFire x 140", "the screen", "at 140,118"),
        ("Cottage.sc", "horizon 100", "horizon 140", "where the ego can go", "positions"),
        ("Cottage.sc", "(self newRoom: OUTSIDE)", "(self newRoom: TOWER)", "the room", "room 3"),
        ("Cottage.sc", "has dined", "has eaten", "the answer", "has eaten"),
        ("Cottage.sc", PET, f"(if (not (gEgo has: iFish)) {PET})", "the answer", "nothing"),
        ("Cottage.sc", "One of a pair.", "One of two.", "the answer", "One of two."),
        ("Tower.sc", "wick square", "wick round", "the answer", "wick round"),
        ("Main.sc", "three weeks", "four weeks", "the answer", "four weeks"),
        ("Main.sc", "since Tuesday", "since Monday", "the answer", "since Monday"),
    ],
)
def test_an_edit_to_a_script_makes_one_finding(sci0, game, file, old, new, what, after):
    edit(game, (file, old, new))
    _, [finding] = compare(sci0, game, turns=40)
    assert finding["what"] == what and after in finding["after"]
    assert finding["file"] == f"src/{file}"


def test_a_flag_that_is_set_now_and_tested_later_is_blamed(sci0, game):
    edit(game, ("Cottage.sc", PET, f"{PET} (|= gDeeds dKey)"))
    _, [finding] = compare(sci0, game, turns=40)
    assert (finding["file"], finding["line"]) == line_of(game, "Cottage.sc", "One ear")
    assert Path(finding["scene"]).read_text().count("\n(Say") == 2


def test_a_flag_that_only_another_room_tests_is_followed_there(sci0, game, tmp_path):
    edit(
        game,
        ("Main.sc", "    gDeeds\n", "    gDeeds gPetted\n"),
        ("Tower.sc", '(else "A beehive', '(gPetted "Cat hair.") (else "A beehive'),
    )
    old = shutil.copytree(game, tmp_path / "old")
    edit(game, ("Cottage.sc", PET, f"{PET} (= gPetted TRUE)"))
    _, [finding] = compare(sci0, game, old=old, turns=40)
    assert (finding["file"], finding["after"]) == ("src/Cottage.sc", '"Cat hair."')
    assert "jumped to room 2 and then to room 3" in finding["message"]


def test_control_that_is_taken_earlier_in_a_walk_is_no_matter_of_timing(sci0, game, tmp_path):
    walk = "(gEgo setMotion: MoveTo 180 150 stop)"
    stop = "(instance stop of Script (properties) (method (cue) (User canControl: 0)))"
    edit(game, ("Cottage.sc", PET, walk), ("Cottage.sc", SEARCH, f"{stop}\n{SEARCH}"))
    old = shutil.copytree(game, tmp_path / "old")
    edit(game, ("Cottage.sc", walk, f"(User canControl: 0) {walk}"))
    _, [finding] = compare(sci0, game, old=old)
    assert finding["what"] == "the player's control"


def test_a_long_answer_is_quoted_where_it_differs(sci0, game):
    edit(game, ("Cottage.sc", "belongs to the cat", "belongs to the dog"))
    _, [finding] = compare(sci0, game)
    assert finding["after"].startswith('"One room') and "One room" not in finding["message"]
    assert 'belongs to the dog."' in finding["message"]
    assert "the <mark>dog.&quot;</mark>" in Path("found/index.html").read_text("utf-8")


def test_two_edits_in_one_room_are_two_findings_although_globals_have_moved(sci0, game):
    edit(
        game,
        ("Main.sc", "    gDeeds\n", "    gUnused [padding 30] gDeeds\n"),
        ("Cottage.sc", FIRE, "(fire init: posn: 150 118 setCycle: Forward)"),
        ("Cottage.sc", "has dined", "has eaten"),
    )
    _, findings = compare(sci0, game, turns=40)
    assert sorted(finding["what"] for finding in findings) == ["the answer", "the screen"]


def test_a_new_word_is_typed(sci0, game):
    edit(game, ("words.txt", "noun cat admiral", "noun cat admiral moggy"))
    _, [finding] = compare(sci0, game)
    assert "moggy" in finding["before"] and 'the word "moggy"' in finding["message"]


@pytest.mark.parametrize(
    ("commands", "what"),
    [("colour 19\nline 10,10 60,10", "the screen"), ("control 15\nline 150,100 150,189", "where the ego can go")],
)
def test_a_picture_is_compared_in_its_room(sci0, game, commands, what):
    source = dump_picture(Game(DEMO).read("pic", 2)).removesuffix("end\n")
    (game / "pic.002").write_bytes(
        build_patch(compile_picture(f"{source}\ncolour-off\npriority-off\ncontrol-off\n{commands}"), "pic")
    )
    _, [finding] = compare(sci0, game)
    assert (finding["script"], finding["what"]) == (2, what) and "pic.002" in finding["message"]


def test_one_cel_of_an_animation_is_noticed(sci0, game):
    fire = parse_view(Game(DEMO).read("view", 3))
    fire.loops[0][-1].pixels[:] = 2
    fire.loops[0][-1].runs = b""
    (game / "view.003").write_bytes(build_patch(VIEW.build(fire), "view"))
    _, [finding] = compare(sci0, game)
    assert (finding["script"], finding["what"]) == (2, "the screen") and "view.003, loop 0" in finding["message"]


def test_the_results_are_the_same_on_two_cores(sci0, game):
    edit(game, ("Cottage.sc", PET, f"{PET} (|= gDeeds dKey)"), ("Tower.sc", "wick square", "wick round"))
    one, findings = compare(sci0, game, turns=60)
    two, _ = compare(sci0, game, "--jobs", 2, turns=60)
    assert len(findings) == 2 and one == two
