"""A save survives a recompile, unless the restored heap would be wrong.

Each test runs on a save of sci0's, and again with sci0's trailer cut off, which leaves a save as DOS makes it.
"""

from dataclasses import replace

import pytest

from sci0 import Game
from sci0.driver.actions import Wait
from sci0.driver.running_game import RunningGame
from sci0.driver.saved_games import restore_saved_game
from sci0.formats.saved_game import build_saved_game, read_saved_game
from sci0.pmachine.saves import save
from tests.little_games import little_game
from tests.pmachine.saving import PLAY, REFUSED, RESTORE, RESTORED, SAVE, SAVED, choose

# The compiler numbers classes and selectors in the order of the scripts, so a later script adds to the tables' ends.
CLASSES = """(script# 1) (class Object (method (doit)))
    (class Lamp of Object (properties fuel 1 wick 2) (method (light) (return 1)) (method (douse) (return 2)))"""
KITCHEN = """(script# 11) (public kitchen 0) (use Classes)
    (class Pot of Object (properties soup 1))
    (instance kitchen of Lamp (method (doit) (Pot soup?) (StrLen {It is warm.})))"""
CELLAR = """(script# 12) (public cellar 0) (use Classes) (instance cellar of Lamp (method (doit) (StrLen {Dark.})))"""
SOURCES = {"Classes": CLASSES, "Kitchen": KITCHEN, "Vault": CELLAR}  # the game loads the kitchen, and never the cellar


class Author:
    """The author builds a game, saves it, and then builds it again with changes."""

    def __init__(self, folder, from_dos):
        self.folder = folder
        self.saves = folder / "saves"
        self.from_dos = from_dos
        assert choose(self.build(), SAVE, self.saves) == SAVED
        if from_dos:
            file = self.saves / "questsg.003"
            file.write_bytes(build_saved_game(replace(read_saved_game(file), build=None)))

    def build(self, play="", more="", **changes):
        return little_game(self.folder / "game", f"(ScriptID 11) {PLAY} {play}", more, **(SOURCES | changes))

    def restore(self, **changes):
        return choose(self.build(**changes), RESTORE, self.saves)


@pytest.fixture(params=["sci0", "DOS"])
def author(request, tmp_path):
    return Author(tmp_path, request.param == "DOS")


def test_a_change_to_a_script_that_is_not_loaded_goes_unremarked(author, caplog):
    assert author.restore(Vault=CELLAR.replace("Dark.", "Very dark.")) == RESTORED
    assert not caplog.messages


@pytest.mark.parametrize(
    ("changes", "older"),
    [
        ({"Kitchen": KITCHEN.replace("warm", "cold")}, "script 11 (Kitchen) in this save is older"),
        ({"Kitchen": KITCHEN.replace("(Pot soup?)", "")}, "script 11 (Kitchen) in this save is older"),
        ({"play": "(= t0 1)"}, "script 0 (Main) in this save is older"),
        (
            {"play": "(= t0 1)", "Classes": CLASSES.replace("(return 2)", "(return 3)")},
            "scripts 0 (Main) and 1 (Classes) in this save are older",
        ),
    ],
)
def test_loaded_scripts_that_have_changed_are_named(author, caplog, changes, older):
    assert author.restore(**changes) == RESTORED
    [message] = caplog.messages
    assert older in message


def test_an_older_script_is_still_named_after_another_save(author, caplog):
    game = author.build(Kitchen=KITCHEN.replace("warm", "cold"))
    running = RunningGame.start(game, saves=author.saves)
    running.globals[0] = RESTORE
    Wait(2).perform(running)
    assert save(running.machine, "quest", 3, b"again", "1.0")
    caplog.clear()
    assert choose(game, RESTORE, author.saves) == RESTORED
    assert "script 11 (Kitchen) in this save is older" in caplog.text


def test_a_loaded_script_that_is_unreadable_now_is_no_obstacle(author, caplog):
    game = little_game(author.folder / "game", PLAY, **SOURCES)  # this build starts without the kitchen
    (game.path / "script.011").touch()
    restore_saved_game(running := RunningGame(Game(game.path)), author.saves / "questsg.003")
    assert running.globals[2] == 99
    assert "11 (Kitchen) in this save" in caplog.text


def test_a_class_that_only_its_own_room_uses_may_change(author):
    assert author.restore(Kitchen=KITCHEN.replace("soup 1", "soup 1 fuel 5")) == RESTORED


@pytest.mark.parametrize("count", [1, 40])
def test_new_classes_and_selectors_at_the_end_can_be_used_after_a_restore(author, count):
    classes = " ".join(f"(class New{number} of Object (method (answer) (return 42)))" for number in range(count))
    user = f"(script# 14) (public user 0) (use Zoo) (instance user of New{count - 1})"
    running = RunningGame.start(author.build(Zoo=f"(script# 13) {classes}", Zookeeper=user), saves=author.saves)
    running.globals[0] = RESTORE
    Wait(2).perform(running)
    assert running.globals[2] == 99
    running.machine.scripts.load(14)
    assert running.find("user").send("answer") == 42
    assert sorted(number for number, _ in running.machine.scripts.loaded()) == [0, 1, 11, 13, 14]


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        (
            {"Classes": CLASSES.replace("fuel 1 wick 2", "fuel 1 wick 2 x 3")},
            "properties of the class Lamp have changed",
        ),
        ({"Classes": CLASSES.replace("(class Lamp", "(class Torch of Object) (class Lamp")}, "new numbers"),
        ({"Classes": CLASSES.replace("(method (light)", "(method (light) (self flare:)) (method (flare)")}, "selector"),
    ],
)
def test_a_change_to_shared_classes_or_selectors_is_refused(author, caplog, changes, why):
    assert author.restore(**changes) == REFUSED
    assert why in caplog.text or (author.from_dos and "cannot be restored" in caplog.text)


def test_a_class_that_was_added_to_a_loaded_script_is_refused_only_if_another_script_uses_it(author, caplog):
    kitchen = KITCHEN + "(class Pan of Object)"
    assert author.restore(Kitchen=kitchen) == RESTORED
    assert author.restore(Kitchen=kitchen, Vault=CELLAR + "(use Kitchen) (instance pan of Pan)") == REFUSED
    assert "the class Pan has been added to script 11" in caplog.text


def main_with(variables):
    return f"""(script# 0) (public game 0) (local {variables})
        (instance game of Object
            (method (play &tmp t0 t1) (ScriptID 11) {PLAY} (repeat (Wait 1)))
            (method (replay) (= g2 99) (repeat (Wait 1))))"""


def test_a_new_global_is_refused(author, caplog):
    assert author.restore(Main=main_with("g0 g1 g2 [buffer 20] extra")) == REFUSED
    assert "script 0 has gone from 23 variables to 24" in caplog.text


def test_globals_in_another_order_are_refused(tmp_path, caplog):
    assert Author(tmp_path, from_dos=False).restore(Main=main_with("g0 g2 g1 [buffer 20]")) == REFUSED
    assert "script 0's variable g1 has moved" in caplog.text


def test_a_global_may_be_renamed(author):
    assert author.restore(Main=main_with("g0 g1 g2 [renamed 20]")) == RESTORED
