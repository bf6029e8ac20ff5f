"""These topics send random messages to views, props and actors, and log where they go."""

from collections.abc import Iterator
from random import Random

from tools.generators.scenes.fragments import OPENING, random_drawing, random_rect, random_text

_CAST = {"a0": "Actor", "a1": "Actor", "a2": "Actor", "p0": "Prop", "v0": "View"}  # classes, by the object's name
_QUERIES = ("x?", "y?", "loop?", "cel?", "signal?", "heading?", "isStopped:", "onControl:", "brLeft?", "nsTop?")
_DIRECTION_KEYS = ("Up", "Down", "Left", "Right", "Home", "End", "PageUp", "PageDown")


def _random_message(random: Random, class_name: str) -> str:
    """This function returns a message that the class understands. One that is listed several times is more likely."""
    position = f"{random.randint(20, 300)} {random.randint(90, 185)}"
    for_views = [
        f"posn: {position}",
        "hide:",
        "show:",
        "stopUpd:",
        "startUpd:",
        "forceUpd:",
        f"setPri: {random.randint(-1, 15)}",
        f"setLoop: {random.randint(-1, 3)}",
        f"setCel: {random.randint(-1, 5)}",
        f"ignoreActors: {random.randrange(2)}",
        f"z: {random.randrange(9)}",
        f"view: {random.randrange(2)}",
        "init:",
        "init:",
        random.choice(("dispose:", "addToPic:")),
    ]
    for_props = [
        f"setCycle: {random.choice(('Forward', 'Reverse', 'EndLoop', 'BegLoop', 'CycleTo 2 -1', '0'))}",
        f"cycleSpeed: {random.randrange(3)}",
    ]
    walks = 12 * [f"setMotion: MoveTo {position}"]
    short_walks = 3 * [f"setMotion: MoveTo (+ (a0 x?) {random.randint(-9, 9)}) (a0 y?)"]
    for_actors = [
        *walks,
        *short_walks,
        "setCycle: Walk",
        "setCycle: Walk",
        f"moveSpeed: {random.randrange(3)}",
        "setMotion: 0",
        "ignoreHorizon:",
        f"setStep: {random.randint(1, 7)} {random.randint(1, 5)}",
        "ignoreControl: ctlWHITE",
        f"observeControl: {1 << random.randint(1, 15)}",
    ]
    messages = {"View": for_views, "Prop": for_views + 3 * for_props, "Actor": for_views + for_props + for_actors}
    return random.choice(messages[class_name])


def cast(random: Random) -> Iterator[str]:
    """This topic animates a cast of five, and sends messages to two of them on each turn."""
    yield f"{OPENING} (curRoom horizon: {random.choice((0, 100))})"
    for name, class_name in _CAST.items():
        view = 1 if class_name == "View" else 0
        position = f"x {random.randint(30, 290)} y {random.randint(105, 180)}"
        yield f"(instance {name} of {class_name} (properties view {view} {position})) ({name} init:)"
    for turn in range(25):
        for name in random.sample(list(_CAST), 2):
            yield f"({name} {_random_message(random, _CAST[name])})"
        cycles = 10 * [f"(Cycles {random.randint(1, 15)})"]
        yield random.choice((*cycles, "(Animate)", "(DrawPic 1 100) (Cycles 1)"))
        actor = random.choice(("a0", "a1", "a2"))
        yield f"(Log ({actor} distanceTo: p0) ({actor} canBeHere:) ({actor} inRect: 50 100 200 150) ({actor} xLast?))"
        queries = " ".join(f"({actor} {query})" for query in _QUERIES)
        yield f'(Log {queries}) (Snapshot "{turn}")'


def straight_walks(random: Random) -> Iterator[str]:
    """This topic walks an actor with random step sizes, towards points near by and far outside the picture."""
    yield f"{OPENING} (instance ego of Actor (properties illegalBits 0)) (ego init: setCycle: Walk)"
    for _ in range(60):
        distance = random.choice((5, 40, 300, 9000))
        start = f"{random.randrange(320)} {random.randrange(190)}"
        end = f"{160 + random.randint(-distance, distance)} {95 + random.randint(-distance, distance)}"
        yield f"(ego posn: {start} setStep: {random.randint(1, 9)} {random.randint(1, 9)} setMotion: MoveTo {end})"
        yield f"(Cycles {random.randint(1, 60)}) (Log (ego x?) (ego y?) (ego loop?) (ego heading?))"
    yield '(Snapshot "end")'


def player_input(random: Random) -> Iterator[str]:
    """This topic steers the ego by keys and clicks, away from the picture's edge, where a scene ends a walk."""
    yield f"{OPENING} (instance ego of Actor (properties x 160 y 120)) (ego init: setCycle: Walk) (Player ego)"
    presses = [f'(Press "{key}")' for key in _DIRECTION_KEYS]
    for turn in range(30):
        steps = f"xStep: {random.randint(1, 6)} yStep: {random.randint(1, 4)}"
        yield f"(ego setMotion: 0 {steps} posn: {random.randint(100, 220)} {random.randint(95, 130)})"
        for _ in range(3):
            click = f"(Click {random.randrange(320)} {random.randrange(190)})"
            action = random.choice([*presses, click, click, "(Press KEY_NUMPAD5)"])
            yield f"{action} (Cycles {random.randint(2, 4)})"
            yield "(Log (ego x?) (ego y?) (ego loop?) (ego cel?) (ego heading?) (ego isStopped:))"
        yield f'(Snapshot "{turn}")'


def cast_among_drawing(random: Random) -> Iterator[str]:
    """This topic draws before there is any picture, and then plays `cast` with another call after each snapshot."""
    yield '(Display "early" dsCOORD 5 5 dsCOLOR 9) (DrawCel 0 0 0 9 20 3) (Snapshot "early") (= saved 0)'
    for line in cast(random):
        yield line
        if "Snapshot" in line:
            calls = (
                f"(Print {random_text(random, 5)} #at {random.randrange(200)} 110 #dispose)",
                random_drawing(random),
                f"(Show {random.choice((1, 1, 2, 4))})",
                f"(Graph grREDRAW_BOX {random_rect(random)})",
                "(Graph grRESTORE_BOX saved) "
                f"(= saved (Graph grSAVE_BOX {random_rect(random)} {random.randint(1, 7)}))",
                f"(Log (OnControl {random.randint(1, 7)} {random_rect(random)}))",
            )
            yield random.choice(calls)
