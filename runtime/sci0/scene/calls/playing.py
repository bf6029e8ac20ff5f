"""Playing a game as its player does. The work is in `sci0.playing`, which a scene without a game never loads."""

from sci0.errors import Sci0Error
from sci0.scene.calls.flow import count_of
from sci0.scene.calls.registry import HEAVY, call
from sci0.scene.stage import Stage
from sci0.scene.values import Waiting


@call("EnterRoom", cost=5 * HEAVY, in_game=True)
def enter_room(stage: Stage, room: int, previous: int | None = None) -> None:
    from sci0.driver import entering

    entering.enter_room(stage.running, room, previous)


@call("SkipOpening", cost=5 * HEAVY, in_game=True)
def skip_opening(stage: Stage) -> None:
    from sci0.driver import entering

    entering.open_game(stage.running)


@call("EnteredInWall", cost=HEAVY, in_game=True)
def entered_in_wall(stage: Stage) -> bool:
    from sci0.driver import entering

    return entering.wall_entered(stage.running) is not None


@call("CurrentRoom", in_game=True)
def current_room(stage: Stage) -> int:
    return stage.running.room_number


@call("HasControl", in_game=True)
def has_control(stage: Stage) -> bool:
    return stage.running.has_control


@call("DialogOpen", in_game=True)
def dialog_open(stage: Stage) -> bool:
    return bool(stage.running.transcript.open_dialogs)


@call("Dismiss", in_game=True)
def dismiss(stage: Stage, count: int | None = None) -> Waiting[int]:
    from sci0.driver import talking

    return (yield from talking.dismiss(stage.running, None if count is None else count_of(count, "dialogs")))


@call("Say", cost=HEAVY, in_game=True)
def say(stage: Stage, sentence: str) -> Waiting[str]:
    from sci0.driver import talking

    yield from talking.say(stage.running, sentence)
    return last_print(stage)


@call("LastPrint", in_game=True)
def last_print(stage: Stage) -> str:
    return stage.running.transcript.last_print


@call("StrContains", in_game=True)
def str_contains(stage: Stage, text: str, part: str) -> bool:
    """Where a line breaks is no part of what is said."""
    if not part.strip():
        raise Sci0Error("every text contains an empty one, so this cannot fail; give some words to look for")
    return part in text or " ".join(part.split()) in " ".join(text.split())


@call("WalkTo", cost=5 * HEAVY, in_game=True)
def walk_to(stage: Stage, x: int, y: int) -> Waiting[bool]:
    from sci0.driver import walking

    return (yield from walking.walk_to(stage.running, x, y))


@call("WalkToEdge", cost=5 * HEAVY, in_game=True)
def walk_to_edge(stage: Stage, edge: int) -> Waiting[bool]:
    from sci0.driver import walking

    return (yield from walking.walk_to_edge(stage.running, edge))


@call("WalkToControl", cost=5 * HEAVY, in_game=True)
def walk_to_control(stage: Stage, mask: int) -> Waiting[bool]:
    from sci0.driver import walking

    return (yield from walking.walk_to_control(stage.running, mask))
