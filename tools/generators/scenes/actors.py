"""Random orders to the cast."""

from collections.abc import Iterator
from random import Random

from tools.generators.scenes.pieces import OPENING, some_drawing, some_rect, some_text


def _order(random: Random, name: str) -> str:
    place = f"{random.randint(20, 300)} {random.randint(90, 185)}"
    anyone = (
        *(
            f"posn: {place}",
            "hide:",
            "show:",
            "stopUpd:",
            "startUpd:",
            "forceUpd:",
            f"setPri: {random.randint(-1, 15)}",
        ),
        *(
            f"setLoop: {random.randint(-1, 3)}",
            f"setCel: {random.randint(-1, 5)}",
            f"ignoreActors: {random.randrange(2)}",
        ),
        *(
            f"z: {random.randrange(9)}",
            f"view: {random.randrange(2)}",
            "init:",
            "init:",
            random.choice(("dispose:", "addToPic:")),
        ),
    )
    props = (
        f"setCycle: {random.choice(('Forward', 'Reverse', 'EndLoop', 'BegLoop', 'CycleTo 2 -1', '0'))}",
        f"cycleSpeed: {random.randrange(3)}",
    )
    actors = (
        *[f"setMotion: MoveTo {place}"] * 12,
        *[f"setMotion: MoveTo (+ (a0 x?) {random.randint(-9, 9)}) (a0 y?)"] * 3,
        *("setCycle: Walk", "setCycle: Walk", f"moveSpeed: {random.randrange(3)}", "setMotion: 0", "ignoreHorizon:"),
        *(
            f"setStep: {random.randint(1, 7)} {random.randint(1, 5)}",
            "ignoreControl: ctlWHITE",
            f"observeControl: {1 << random.randint(1, 15)}",
        ),
    )
    return random.choice({"v": anyone, "p": anyone + 3 * props, "a": anyone + props + actors}[name[0]])


def cast(random: Random) -> Iterator[str]:
    yield f"{OPENING} (curRoom horizon: {random.choice((0, 100))})"
    names = {"a0": "Actor", "a1": "Actor", "a2": "Actor", "p0": "Prop", "v0": "View"}
    for name, kind in names.items():
        place = f"x {random.randint(30, 290)} y {random.randint(105, 180)}"
        yield f"(instance {name} of {kind} (properties view {int(name == 'v0')} {place})) ({name} init:)"
    for turn in range(25):
        for name in random.sample(list(names), 2):
            yield f"({name} {_order(random, name)})"
        yield random.choice((*[f"(Cycles {random.randint(1, 15)})"] * 10, "(Animate)", "(DrawPic 1 100) (Cycles 1)"))
        actor = random.choice(("a0", "a1", "a2"))
        asked = ("x?", "y?", "loop?", "cel?", "signal?", "heading?", "isStopped:", "onControl:", "brLeft?", "nsTop?")
        yield f"(Log ({actor} distanceTo: p0) ({actor} canBeHere:) ({actor} inRect: 50 100 200 150) ({actor} xLast?))"
        yield f'(Log {" ".join(f"({actor} {each})" for each in asked)}) (Snapshot "{turn}")'


def strides(random: Random) -> Iterator[str]:
    yield f"{OPENING} (instance ego of Actor (properties illegalBits 0)) (ego init: setCycle: Walk)"
    for _ in range(60):
        reach = random.choice((5, 40, 300, 9000))
        start, end = (
            f"{random.randrange(320)} {random.randrange(190)}",
            f"{160 + random.randint(-reach, reach)} {95 + random.randint(-reach, reach)}",
        )
        yield f"(ego posn: {start} setStep: {random.randint(1, 9)} {random.randint(1, 9)} setMotion: MoveTo {end})"
        yield f"(Cycles {random.randint(1, 60)}) (Log (ego x?) (ego y?) (ego loop?) (ego heading?))"
    yield '(Snapshot "end")'


def player(random: Random) -> Iterator[str]:
    """It never comes near the picture's edge, where sci0 ends a walk."""
    yield f"{OPENING} (instance ego of Actor (properties x 160 y 120)) (ego init: setCycle: Walk) (Player ego)"
    arrows = [f'(Press "{key}")' for key in ("Up", "Down", "Left", "Right", "Home", "End", "PageUp", "PageDown")]
    for turn in range(30):
        steps = f"xStep: {random.randint(1, 6)} yStep: {random.randint(1, 4)}"
        yield f"(ego setMotion: 0 {steps} posn: {random.randint(100, 220)} {random.randint(95, 130)})"
        for _ in range(3):
            click = f"(Click {random.randrange(320)} {random.randrange(190)})"
            yield f"{random.choice([*arrows, click, click, '(Press KEY_NUMPAD5)'])} (Cycles {random.randint(2, 4)})"
            yield "(Log (ego x?) (ego y?) (ego loop?) (ego cel?) (ego heading?) (ego isStopped:))"
        yield f'(Snapshot "{turn}")'


def mixed(random: Random) -> Iterator[str]:
    """The cast among dialogs, saved boxes and the other planes, at first with no picture at all."""
    yield '(Display "early" dsCOORD 5 5 dsCOLOR 9) (DrawCel 0 0 0 9 20 3) (Snapshot "early") (= saved 0)'
    for line in cast(random):
        yield line
        if "Snapshot" in line:
            yield random.choice(
                (
                    *(f"(Print {some_text(random, 5)} #at {random.randrange(200)} 110 #dispose)", some_drawing(random)),
                    *(f"(Show {random.choice((1, 1, 2, 4))})", f"(Graph grREDRAW_BOX {some_rect(random)})"),
                    "(Graph grRESTORE_BOX saved) "
                    f"(= saved (Graph grSAVE_BOX {some_rect(random)} {random.randint(1, 7)}))",
                    f"(Log (OnControl {random.randint(1, 7)} {some_rect(random)}))",
                )
            )
