"""This module lists what a saved game holds, for `sci0 dump`. It runs none of the game's scripts."""

from collections.abc import Iterator
from pathlib import Path

from sci0.driver.progress import owner_of
from sci0.driver.running_game import RunningGame
from sci0.errors import Sci0Error, blame, printable
from sci0.formats.game import Game
from sci0.formats.saved_game import SavedGame, read_saved_game
from sci0.formats.words import word
from sci0.pmachine.memory import GLOBAL_VARIABLES
from sci0.pmachine.save_compatibility import SaveComparison
from sci0.pmachine.saved_heap import SavedHeap


def saved_game_listing(path: Path, game: Game) -> str:
    """This function returns the whole listing. It raises Sci0Error if the save is damaged or is another game's."""
    saved = read_saved_game(path)
    running = RunningGame(game)  # this is never ticked; it only lends its knowledge of the game's objects
    with blame(path):
        contents = SavedHeap(saved)
        comparison = SaveComparison(contents, game)
        if comparison.other_game:
            raise Sci0Error(comparison.refusal)
        contents.copy_to(running.heap)
        lines = [f"; {path.name}: {_origin(saved)}", *_lines(running, comparison)]
    return "".join(f"{printable(line)}\n" for line in lines)


def _origin(saved: SavedGame) -> str:
    maker = "sci0" if saved.build else "Sierra's interpreter"
    has_version = saved.game_version and saved.game_version.isascii()  # a game without one passes a null pointer
    return f"saved by {maker}" + (f", with version {saved.game_version} of the game" if has_version else "")


def _lines(running: RunningGame, comparison: SaveComparison) -> Iterator[str]:
    if comparison.refusal:
        yield f"; {comparison.refusal}"
    if comparison.variables_fit:
        yield from _room_and_score(running)
    if not comparison.refusal:  # the items' properties are found by the game's selectors
        yield from _inventory(running)
    yield f"Free heap: {running.free_heap:,} bytes"
    yield ""
    yield "Loaded scripts"
    older = {script.number for script in comparison.older_scripts}
    for script in comparison.scripts:
        name = running.names.script(script.number)
        if not running.game.has("script", script.number):
            yield f"  {name} is no longer in the game"
        else:
            yield f"  {name} differs from the game's" if script.number in older else f"  {name}"
    yield ""
    yield "Globals"
    yield from _globals(running, comparison)


def _room_and_score(running: RunningGame) -> Iterator[str]:
    if running.conventions.room_globals:
        room = running.room
        yield f"Room: {running.room_number}" + (f" ({room.name})" if room else "")
    score = running.conventions.score_global
    if score is not None:
        yield f"Score: {running.globals[score]}"


def _inventory(running: RunningGame) -> Iterator[str]:
    ego = running.ego
    carried = [item for item in running.items if ego and item.get_object("owner") == ego]
    yield f"Inventory: {', '.join(item.name for item in carried) or 'nothing'}"
    places = [f"{item.name} ({_place(owner_of(item))})" for item in running.items if item not in carried]
    if places:
        yield f"Other items: {', '.join(places)}"


def _place(owner: int | str) -> str:
    if isinstance(owner, str):
        return f"with {owner}"
    return f"in room {owner}" if owner > 0 else "nowhere"


def _globals(running: RunningGame, comparison: SaveComparison) -> Iterator[str]:
    """This function yields a line for each global in a save, with its number, its name and its value.

    If the game's variables have changed since the save, the game's names would mislead, so the save's are used.
    """
    values = running.heap.words(running.heap.word(GLOBAL_VARIABLES), comparison.saved_variable_count)
    saved_names = dict(enumerate(comparison.build.global_names))
    for number, value in enumerate(values):
        name = running.globals.name(number) if comparison.variables_fit else saved_names.get(number)
        target = running.objects.at(value)
        shown = running.names.describe(target.address) if target else word(value)
        yield f"  {number:4}  {name or f'global{number}'} = {shown}"
