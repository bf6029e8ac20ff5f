"""This command plants faults in a copy of a real game, and checks that each action and rule of `explore` works there.

ROOM is replaced by planted_room.sc, which is compiled against the game's own classes. The game's menus, dialogs, input
line and ego therefore stay its own. ROOM should be one that the game leads to, and that needs no region.
With --base, each failure's scene is played on Sierra's interpreter too.
"""

import logging
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import click

from sci0.analysis.survey import Survey
from sci0.authoring.explorer.campaign import Campaign, JobRunner, plan_campaign
from sci0.authoring.explorer.harness import Opening
from sci0.authoring.explorer.oracles import ORACLES
from sci0.authoring.explorer.results import Results
from sci0.cli import options
from sci0.driver.actions import EnterRoom
from sci0.driver.dialogs import menu_choices
from sci0.driver.running_game import RunningGame
from sci0.formats.container import Key, build_patch
from sci0.formats.game import Game
from sci0.formats.pic_source import compile_picture
from sci0.kernel.faults import FaultKind
from sci0.language.reader import Source
from tools.comparisons.explorer_findings import confirm
from tools.compiler import compile_into
from tools.recorder.base import Base

_MOST_TURNS = 800  # This is far more than the planted room takes. Most turns pass idle, after one that was costly.

# The planted room draws one of these missing pictures when it gets each kind of input.
PICTURES = {
    "a walk to an edge": 941,
    "a walk to a control colour": 942,
    "a common key": 943,
    "a key that a script tests": 944,
    "a right click on the cast": 945,
    "a click on the cast": 946,
    "a sentence": 947,
    "a changed global": 948,
    "a changed inventory": 949,
    "a dialog's second button": 950,
    "text in a dialog's field": 951,
    "a walk to a position that a script tests": 952,
    "a long wait": 953,
}
_BLANK_PICTURE = 940
_INPUT_LISTS = ("keyDownHandler", "mouseDownHandler")
ROOM = Path(__file__).with_name("planted_room.sc")
PUZZLE = Path(__file__).with_name("planted_puzzle.sc")  # for the one rule that is about rooms without a Said spec


def plant(original: Path, room: int, folder: Path, planted: Path = ROOM) -> Game:
    """This function copies a game to a new folder, and puts the planted room in the place of one of its rooms."""
    game = Game(original)
    running = RunningGame.start(game)
    EnterRoom(room).perform(running)
    ego = running.require_ego()
    gates = running.conventions.input_gates
    names = {number: f"global{number}" for number in range(len(running.globals))}
    names[_unused_global(running)] = "gTestFlag"
    names[running.globals.number("gEgo")] = "gTestEgo"
    names[running.conventions.score_global or _unused_global(running) - 1] = "gTestScore"
    # Some games give keys and clicks only to the objects in these lists.
    handlers = [running.globals.number(name) for name in _INPUT_LISTS if name in running.globals.names]
    has_first_item = running.items[0].get_object("owner") == ego
    missing_items = [number for number, item in enumerate(running.items) if item.get_object("owner") != ego]
    definitions = f"""
        (script# {room})
        (extern Print {running.program.scripts_by_object_name["DText"][0]} 0)
        (procedure (Listen room) {" ".join(f"(global{number} add: room)" for number in handlers)})
        (procedure (StopListening room) {" ".join(f"(global{number} delete: room)" for number in handlers)})
        (define EGO_VIEW {ego["view"]})
        (define HAS_NO_ITEM_AT_FIRST {int(not has_first_item)})
        (define MISSING_ITEM {max(missing_items, default=0)})
        (procedure (GiveControl)
            {" ".join(f"(= global{gate} 0)" for gate in gates)}
            (User canControl: 1 canInput: 1))
        (procedure (TakeControl)
            {" ".join(f"(= global{gate} 1)" for gate in gates)}
            (User canControl: 0 canInput: 0))"""
    source = Source(str(planted), planted.read_text("utf-8") + definitions)
    resources = {key: game.read(*key) for key in game.resources if key.kind in ("script", "vocab")}
    script = compile_into(resources, source, global_names=list(names.values()))
    shutil.copytree(original, folder, copy_function=shutil.copyfile, ignore=shutil.ignore_patterns("*.sc"))
    folder.chmod(0o755)  # The original may be read-only.
    (folder / f"script.{room:03}").write_bytes(build_patch(script, "script"))
    (folder / f"pic.{_BLANK_PICTURE}").write_bytes(build_patch(compile_picture("sci0 picture 1"), "pic"))
    return Game(folder)


def _unused_global(running: RunningGame) -> int:
    uses = running.conventions.global_uses
    used = {*running.conventions.input_gates, *uses.numbers, *uses.addresses, *uses.unknown}
    return max(number for number, value in enumerate(running.globals.values()) if not value and number not in used)


def check(game: Game, room: int, base: Base | None = None) -> dict[str, bool]:
    """This function explores the planted room, and says of each action and rule whether it was seen to work."""
    runner = JobRunner(game, Opening(), plan_campaign([room], from_the_start=False), seed=0)
    running = runner.harness.running
    EnterRoom(room).perform(running)
    menu_size = len(menu_choices(running))
    menus = _MenuLog(running)
    verdicts: dict[str, bool] = {}
    with Campaign(runner, processes=1, most_turns=_MOST_TURNS) as campaign:
        while campaign.results.turns < _MOST_TURNS:
            campaign.advance()
            for _ in campaign.shrink_new_failures():
                pass
            verdicts = dict(_verdicts(campaign.results, _rules_for(campaign.survey))) | {
                "every menu item": len(menus.chosen) >= menu_size > 0,
                "saving through the menu": menus.saves > 0,
                "restoring through the menu": menus.restores > 0,
            }
            if all(verdicts.values()):
                break
    return verdicts | dict(_confirmations(campaign.results, game, base) if base else ())


def _rules_for(survey: Survey) -> list[str]:
    """This function returns the rules that the planted room can break in a game."""
    left_out = ["typing-left-on"] if survey.rewards.max_score else ["typing-left-on", "score-too-high"]
    return [rule for rule in ORACLES if rule not in left_out]


def _confirmations(results: Results, game: Game, base: Base) -> Iterator[tuple[str, bool]]:
    """This function plays a scene of each rule on Sierra's interpreter, which cannot tell that a temporary is unset."""
    failures = {replayed.failure.rule: replayed.failure for replayed in results.confirmed.values()}
    with tempfile.TemporaryDirectory() as folder:
        scene = Path(folder, "failure.scene")
        for rule in filter(lambda rule: rule != "unset-temporary", failures):
            scene.write_text("\n".join([Opening().text, *failures[rule].scene_lines]), "utf-8")
            agrees, evidence = confirm(scene, game, base)
            yield f"{rule} on Sierra's interpreter: {evidence}", agrees


def _verdicts(results: Results, rules: list[str]) -> Iterator[tuple[str, bool]]:
    failures = [replayed.failure for replayed in results.confirmed.values()]
    for what, picture in PICTURES.items():
        identity = (FaultKind.RESOURCE_NOT_FOUND, Key("pic", picture))
        yield what, any(failure.identity == identity for failure in failures)
    for rule in rules:
        yield f"the rule {rule}", any(failure.rule == rule for failure in failures)


class _MenuLog:
    """A menu log listens to a game's kernel calls, for items chosen in the open menus and for saves and restores."""

    def __init__(self, running: RunningGame) -> None:
        self.chosen: set[int] = set()
        self.saves = 0
        self.restores = 0
        self._running = running
        self._opened_at = 0
        running.hooks.before_call("MenuSelect", self._before_menu)
        running.hooks.after_call("MenuSelect", self._after_menu)
        running.hooks.after_call("SaveGame", self._after_save)
        running.hooks.before_call("RestoreGame", lambda _: self._count_restore(1))
        running.hooks.after_call("RestoreGame", lambda *_: self._count_restore(-1))  # It returns only if it fails.

    def _before_menu(self, _: list[int]) -> None:
        self._opened_at = self._running.now

    def _after_menu(self, _: list[int], item: int) -> None:
        """A hot key or a sentence chooses an item at once. Time passes only if the menus were open."""
        if 0 < item < 0x8000 and self._running.now > self._opened_at:
            self.chosen.add(item)

    def _after_save(self, _: list[int], succeeded: int) -> None:
        self.saves += bool(succeeded)

    def _count_restore(self, change: int) -> None:
        self.restores += change


@click.command(help=__doc__)
@click.argument("original", metavar="GAME", type=options.FOLDER)
@click.argument("room", type=options.NUMBER)
@click.option("--base", type=options.FOLDER, help="A folder with SCIV.EXE 0.000.685 and its template game.")
def main(original: Path, room: int, base: Path | None) -> None:
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as folder:
        verdicts = check(plant(original, room, Path(folder, "game")), room, Base(base) if base else None)
    for what, works in verdicts.items():
        click.echo(f"{'works ' if works else 'MISSED'} {what}")
    sys.exit(not all(verdicts.values()))


if __name__ == "__main__":
    main()
