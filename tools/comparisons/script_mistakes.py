"""These are small mistakes for the script rules of `check`, each with the fix that the rule advises.

Each is written into Gull Point in the place of its tower. The tests check that the rule reports the mistake and not the
fix, and `script_rules.py` checks that the mistake really changes the game.
"""

from pathlib import Path
from typing import NamedTuple

from sci0.files import read_bytes, read_text, write_bytes
from sci0.formats.game import bundled_game
from tools.benchmark.inputs import write_resources
from tools.compiler import compile_folders

TOWER = 3  # the number of the room

_ROOM = """;;; Sierra Script 1.0 - (do not remove this comment)
(script# 3) (include sci.sh) (include game.sh)
(use Main) (use System) (use Game) (use Motion)
(public tower 0)
(local rang)
(instance tower of Room
    (properties picture TOWER horizon 100)
    (method (init) (super init:) (gEgo posn: 150 160 init:) (HandsOn))
    (method (doit) (super doit:) (if (& (gEgo onControl:) WAY_OUT) (self newRoom: OUTSIDE)))
    (method (handleEvent event spare)
        {handler}))
{definitions}
"""
# The mistakes need a spare global, a room's number for SetSynonyms, and a way to hide the ego. Each goes after a text.
_ADDITIONS = {
    "Main.sc": ("[statusLine 40]", "gRung"),
    "Game.sc": ("west 0 script 0", f"number {TOWER}"),
    "Actor.sc": ("(properties edgeHit EDGE_NONE)", "(method (hide) (|= signal $0008))"),
}
_RING = '(Type "ring bell") (Press "Enter") (Wait 20)'
_VISIT_AGAIN = f"(SetGlobal 13 2) (Wait 60) (SetGlobal 13 {TOWER}) (Wait 60)"
_START_CUTSCENE = "(if (Said 'ring/bell') (self setScript: ringing))"


class Mistake(NamedTuple):
    """A mistake is some code for the room, and the change to the game's sources that fixes it.

    After `actions`, the fixed game is in the room with a score of 1. A mistake without `words` does no harm.
    """

    rule: str
    words: str  # some of those of the warning
    handler: str  # the body of the room's handleEvent
    wrong: str
    right: str
    definitions: str = ""
    actions: str = _RING


def cutscene(*states: str) -> str:
    """This function returns a Script named `ringing` that has this code in its states."""
    cases = " ".join(f"({number} {code})" for number, code in enumerate(states))
    return f"(instance ringing of Script (method (changeState newState) (switch (= state newState) {cases})))"


MISTAKES = {
    "a counter that is never started": Mistake(
        "unset-variable",
        "count is read before it is set",
        "(if (Said 'ring/bell') (Count))",
        "(++ count)",
        "(= count 0) (++ count)",
        "(procedure (Count &tmp count) (++ count) (= gScore count))",
    ),
    "a temporary that one branch sets": Mistake(
        "unset-variable",
        "some paths do not set it",
        "(if (Said 'ring/bell') (Count))",
        "(if (Done dLit)",
        "(= count 1) (if (Done dLit)",
        "(procedure (Count &tmp count) (if (Done dLit) (= count 2)) (= gScore count))",
    ),
    "a parameter that a call overwrites": Mistake(
        "missing-tmp",
        "Put &tmp before spare",
        "(if (Said 'ring/bell') (= spare 1) (gEgo loop: 2) (= gScore spare))",
        "event spare",
        "event &tmp spare",
    ),
    "a parameter that lies on the value of a switch": Mistake(
        "missing-tmp",
        "",
        "(switch (Said 'ring/bell') (TRUE (= spare 1) (gEgo loop: 2) (= gScore spare)))",
        "event spare",
        "event &tmp spare",
    ),
    "a word that a synonym replaces": Mistake(
        "bad-said",
        'Write "rope" in its place',
        "(if (not rang) (= rang TRUE) (rooms add: self) (SetSynonyms rooms)) (if (Said 'ring/bell') (= gScore 1))",
        "'ring/bell'",
        "'ring/rope'",
        "(synonyms (rope bell)) (instance rooms of List (properties))",
    ),
    "a choice of verb that is no verb": Mistake(
        "bad-said",
        '"oar" in',
        "(if (Said 'ring,oar/bell') (= gScore 1))",
        "noun oar paddle",
        "imperative_verb+noun oar paddle",
        actions='(Type "oar bell") (Press "Enter") (Wait 20)',
    ),
    "a spec that a nested one hides": Mistake(
        "bad-said",
        "go to the earlier spec '/bell'",
        "(if (Said 'ring>') (if (Said '/bell') (= gScore 2))) (if (Said 'ring/bell') (= gScore 1))",
        "(if (Said '/bell') (= gScore 2))",
        "",
    ),
    "a choice of noun that a synonym hides": Mistake(
        "bad-said",
        'a synonym of "oar"',
        "(if (Said 'ring/oar,cat') (= gScore 2)) (if (Said 'ring/bell,paddle') (= gScore 1))",
        "'ring/oar,cat'",
        "'ring/cat'",
        actions='(Type "ring paddle") (Press "Enter") (Wait 20)',
    ),
    "a spec among the clicks": Mistake(
        "bad-said",
        "only if the event is a click",
        "(if (== (event type?) evMOUSEBUTTON) (gEgo loop: 2) (if (Said 'ring/bell') (= gScore 1)))",
        "(gEgo loop: 2) (if (Said 'ring/bell') (= gScore 1)))",
        "(gEgo loop: 2)) (if (Said 'ring/bell') (= gScore 1))",
    ),
    "an assignment for a comparison": Mistake(
        "constant-condition",
        "assigns 2",
        "(if (Said 'ring/bell') (if (= rang 2) (= gScore 2) else (= gScore 1)))",
        "(= rang 2)",
        "(== rang 2)",
    ),
    "the same case twice": Mistake(
        "constant-condition",
        "the same test, for 2",
        "(if (Said 'ring/bell') (switch gRoomNumber (2 (= gScore 2)) (2 (= gScore 1))))",
        "(2 (= gScore 1))",
        "(3 (= gScore 1))",
    ),
    "a flag that is never set": Mistake(
        "constant-condition",
        "No script ever sets gRung",
        "(if (Said 'ring/bell') (if gRung (= gScore 1) else (gEgo loop: 2)))",
        "else (gEgo loop: 2)",
        "else (gEgo loop: 2) (= gRung TRUE)",
        actions=_RING + _RING,
    ),
    "points that a local remembers": Mistake(
        "repeatable-points",
        "no test on the way here outlasts",
        "(if (Said 'ring/bell') (if (not rang) (= rang TRUE) (+= gScore 1)))",
        "(not rang) (= rang TRUE)",
        "(not gRung) (= gRung TRUE)",
        actions=_RING + _VISIT_AGAIN + _RING,
    ),
    "a walk through walls that a key breaks off": Mistake(
        "missing-hands-off",
        "break off the ego's walk",
        _START_CUTSCENE,
        "(0 (gEgo",
        "(0 (HandsOff) (gEgo",
        cutscene("(gEgo illegalBits: 0 setMotion: MoveTo 190 160 self)", "(= gScore 1) (HandsOn)"),
        f'{_RING} (Press "Down") (Press "Down") (Wait 120)',
    ),
    "typing while the ego is hidden": Mistake(
        "missing-hands-off",
        "while the ego is hidden",
        _START_CUTSCENE,
        "(0 (gEgo",
        "(0 (HandsOff) (gEgo",
        cutscene("(gEgo hide: setMotion: MoveTo 210 160 self) (= gScore (++ rang))", "(HandsOn)"),
        _RING + _RING,
    ),
    "a key that changes rooms": Mistake(
        "debug-keys",
        "Alt+T changes rooms",
        "(if (Said 'ring/bell') (= gScore 1)) (if (== (event message?) $1400) (self newRoom: COTTAGE))",
        "(if (== (event message?) $1400) (self newRoom: COTTAGE))",
        "",
        actions=f'{_RING} (Press "Alt+T") (Wait 60)',
    ),
}

# Sierra's interpreter plays these, and ScummVM stops.
SCUMMVM_MISTAKES = {
    "one call inside another": Mistake(
        "scummvm",
        "what DrawPic returns",
        "(if (Said 'ring/bell') (Animate (DrawPic TOWER)) (= gScore 1))",
        "(Animate (DrawPic TOWER))",
        "(DrawPic TOWER) (Animate)",
    ),
    "too few arguments": Mistake(
        "scummvm", "needs 4", "(if (Said 'ring/bell') (GetAngle 1 2 3) (= gScore 1))", "1 2 3", "1 2 3 4"
    ),
    "too many arguments": Mistake(
        "scummvm", "at most 2", "(if (Said 'ring/bell') (ShakeScreen 1 1 1) (= gScore 1))", "1 1 1", "1 1"
    ),
    "an object for a number": Mistake(
        "scummvm", "is an object", "(if (Said 'ring/bell') (Random 1 tower) (= gScore 1))", "1 tower", "1 3"
    ),
}


def build(mistake: Mistake, folder: Path, is_fixed: bool = False) -> Path:
    """This function writes Gull Point with a mistake, or with its fix, in a new folder. It returns the folder."""
    original = bundled_game()
    texts = {path.name: read_text(path) for path in (original.path / "src").iterdir() if path.suffix != ".sco"}
    texts["Tower.sc"] = _ROOM.format(handler=mistake.handler, definitions=mistake.definitions)
    for name, (place, addition) in _ADDITIONS.items():
        texts[name] = texts[name].replace(place, f"{place} {addition}")
    texts["Main.sc"] = texts["Main.sc"].replace("(= gNewRoomNumber TITLE)", "(= gNewRoomNumber TOWER)")
    for name in ("Tower.sc", "words.txt") if is_fixed else ():
        texts[name] = texts[name].replace(mistake.wrong, mistake.right)
    for name, text in texts.items():
        write_bytes(folder / "src" / name, text.encode())
    compiled = compile_folders(folder / "src")
    for name, data in compiled.sco_files.items():
        write_bytes(folder / "src" / name, data)
    write_resources(folder, {key: original.read(*key) for key in original.resources} | compiled.resources)
    write_bytes(folder / "game.ini", read_bytes(original.path / "game.ini"))
    return folder
