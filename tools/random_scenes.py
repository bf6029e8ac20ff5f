"""Seeded random scenes for the probe game: windows, text, dialogs and the cast."""

from collections.abc import Callable, Iterator
from random import Random

PICTURES = range(500, 510)  # where the caller puts random pictures
_OPENING = "(DrawPic 1 dpOPEN_NO_TRANSITION dpCLEAR 0) (Animate)"
_WORDS = ["a", "to", "old", "lamp", "north", "Hello,", "1988.", "extraordinarily", "", "two\\nlines", "W" * 14]


def _text(random: Random, most: int = 10) -> str:
    """A leading space is followed by two words: cutting a lone one runs past the string, into other memory."""
    words = [*random.choices(_WORDS, k=random.randrange(most)), random.choice(_WORDS[:4])]
    return '"' + " ".join(words if words[0] else ["", "a", *words[1:]]) + '"'


def _rect(random: Random, height: int = 190, width: int = 320, spill: int = 12) -> str:
    top, left = random.randint(-spill, height - 10), random.randint(-spill, width - 10)
    return f"{top} {left} {top + random.randint(8, 70)} {left + random.randint(16, 140)}"


def _cel(random: Random) -> str:
    return f"{random.randrange(2)} {random.randrange(2)} {random.randrange(4)}"


def pictures(random: Random) -> Iterator[str]:
    for number in PICTURES:
        yield f"(DrawPic {number} 100 {int(random.random() < 0.8)} {random.randrange(5)})"
        yield f'(Animate) (Snapshot "{number}")'


def _drawing(random: Random) -> str:
    """One call that draws in the current port, near enough to its origin to stay off other memory."""
    colour, x, y = random.randrange(16), random.randrange(40), random.randrange(6)
    options = (
        f"dsFONT {random.randrange(3)}",
        f"dsCOLOR {colour}",
        f"dsALIGN {random.randint(-1, 1)}",
        "dsBACKGROUND 3",
        "dsDISABLED 1",
    )
    return random.choice(
        (
            f'(Display "{random.choice(_WORDS[:7])} x" dsCOORD {x} {y} {" ".join(random.sample(options, 2))})',
            f"(Graph grFILL_BOX {_rect(random, 60, 100)} {random.randint(1, 7)} {colour} {random.randrange(16)} 3)",
            f"(Graph {random.choice((9, 10, 13))} {_rect(random, 60, 100)})",
            f"(Graph grUPDATE_BOX {_rect(random, 60, 100)} {random.choice((1, 1, 2, 4))})",
            f"(Graph grDRAW_LINE {y} {x} {random.randrange(7)} {random.randrange(15)} "
            f"{random.randint(-1, 39)} -1 {colour})",
            f"(DrawCel {_cel(random)} {x - 10} {y - 3} {random.randint(-1, 15)})",
        )
    )


def windows(random: Random) -> Iterator[str]:
    yield f"{_OPENING} (= picture (GetPort))"
    yield "(instance ego of Actor (properties x 150 y 130)) (ego init: setCycle: Walk setMotion: MoveTo 20 160)"
    opened: list[str] = []
    for turn in range(40):
        choice = random.random()
        if choice < 0.3 and len(opened) < 4:
            style, title = random.choice((*range(8), 0, 4, 128, 129, 132)), random.choice(("NULL", '"Title"', '""'))
            opened.append(f"w{turn}")
            colours = f"{random.randrange(16)} {random.randrange(16)}"
            yield f"(= w{turn} (NewWindow {_rect(random)} {title} {style} {random.choice((-1, 15, 5))} {colours}))"
        elif choice < 0.5 and opened:
            yield f"(DisposeWindow {opened.pop(random.choice((-1, 0)))})"
        elif choice < 0.58:
            yield f"(SetPort {random.choice([*opened, 'picture', '0'])})"
        elif choice < 0.66:
            yield f"(DrawPic {random.choice((1, 27, 41))} {random.choice((100, 3, 16))} {random.randrange(2)} 0)"
        elif choice < 0.74:
            yield f"(Cycles {random.randint(1, 5)})"
        else:
            yield _drawing(random)
        yield f'(Snapshot "{turn}")'


def text(random: Random) -> Iterator[str]:
    yield _OPENING
    if random.random() < 0.5:
        yield f'(AddMenu "File" "Quit") (DrawStatus {_text(random, 4)})'
    for turn in range(20):
        words, font, width = _text(random, 6), random.randrange(3), random.choice((0, -1, random.randint(90, 200)))
        yield f"(Log (TextWidth {words} {font} {width}) (TextHeight {words} {font} {width}))"
        place = f"dsCOORD {random.randint(0, 250)} {random.randint(1, 50)}" if turn % 4 != 3 else "dsCOORD 5 5"
        yield f"(= saved (Display {words} {place} dsFONT {font} dsWIDTH {width}"
        yield f"  dsALIGN {random.randint(-1, 1)} dsCOLOR {turn} dsSAVEPIXELS))"
        yield f'(Snapshot "{turn}")' + ' (Display "" dsRESTOREPIXELS saved)' * random.randrange(2)


def dialogs(random: Random) -> Iterator[str]:
    yield f"{_OPENING} (instance ego of Actor (properties x 150 y 130)) (ego init: setMotion: MoveTo 20 160)"
    yield "(instance paper of SysWindow (properties color 4 back 14))"
    for turn in range(14):
        options = [
            *(f'#title "{random.choice(_WORDS[:8])}"', f"#at {random.randint(-1, 200)} {random.choice((-1, 5, 150))}"),
            *(f"#width {random.randint(90, 220)}", f"#font {random.randrange(3)}", f"#mode {random.randint(-1, 1)}"),
            *(f"#icon {_cel(random)}", '#button "Yes" 1', '#button "Not now" 0', '#edit "look" 20', "#window paper"),
        ]
        yield f"(Print {_text(random, 5)} {' '.join(random.sample(options, random.randrange(5)))} #dispose)"
        yield (
            random.choice(("", "", "(Cycles 2)", "(DrawPic 1 100)", "(cls) (DrawPic 27 100 0)"))
            + f' (Snapshot "{turn}")'
        )


def controls(random: Random) -> Iterator[str]:
    yield _OPENING
    yield f"(NewWindow 15 {random.randint(5, 9)} 180 310 NULL 0 -1 {random.randrange(8)} {random.randint(8, 15)})"
    for turn in range(20):
        words = f'text "{" ".join(random.sample(_WORDS[:8], 2))}" font {random.randrange(3)}'
        kind, own = random.choice(
            (
                *(("DButton", words), ("DText", f"{words} mode {random.randint(-1, 1)}")),
                *(
                    ("DEdit", f"{words} max 20 cursor {random.randrange(5)}"),
                    ("DIcon", f"view 1 cel {random.randrange(4)}"),
                ),
            )
        )
        yield f"(instance c{turn} of {kind} (properties {own} state {random.choice((0, 1, 3, 8, 9, 11))}))"
        yield f"(c{turn} setSize: moveTo: {random.randint(0, 200)} {random.randint(0, 130)}) (DrawControl c{turn})"
        yield f"(HiliteControl c{turn})" * (random.random() < 0.3) + f' (Log (c{turn} nsRight?)) (Snapshot "{turn}")'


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
    yield f"{_OPENING} (curRoom horizon: {random.choice((0, 100))})"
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
    yield f"{_OPENING} (instance ego of Actor (properties illegalBits 0)) (ego init: setCycle: Walk)"
    for _ in range(60):
        reach = random.choice((5, 40, 300, 9000))
        start, end = (
            f"{random.randrange(320)} {random.randrange(190)}",
            f"{160 + random.randint(-reach, reach)} {95 + random.randint(-reach, reach)}",
        )
        yield f"(ego posn: {start} setStep: {random.randint(1, 9)} {random.randint(1, 9)} setMotion: MoveTo {end})"
        yield f"(Cycles {random.randint(1, 60)}) (Log (ego x?) (ego y?) (ego loop?) (ego heading?))"
    yield '(Snapshot "end")'


def mixed(random: Random) -> Iterator[str]:
    """The cast among dialogs, saved boxes and the other planes, at first with no picture at all."""
    yield '(Display "early" dsCOORD 5 5 dsCOLOR 9) (DrawCel 0 0 0 9 20 3) (Snapshot "early") (= saved 0)'
    for line in cast(random):
        yield line
        if "Snapshot" in line:
            yield random.choice(
                (
                    *(f"(Print {_text(random, 5)} #at {random.randrange(200)} 110 #dispose)", _drawing(random)),
                    *(f"(Show {random.choice((1, 1, 2, 4))})", f"(Graph grREDRAW_BOX {_rect(random)})"),
                    f"(Graph grRESTORE_BOX saved) (= saved (Graph grSAVE_BOX {_rect(random)} {random.randint(1, 7)}))",
                    f"(Log (OnControl {random.randint(1, 7)} {_rect(random)}))",
                )
            )


TOPICS: dict[str, Callable[[Random], Iterator[str]]] = {
    topic.__name__: topic for topic in (pictures, windows, text, dialogs, controls, cast, strides, mixed)
}
