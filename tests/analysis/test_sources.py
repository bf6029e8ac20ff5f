"""A line of the source is given only where it is right, however the source has been edited since the build."""

import random
import re
import subprocess
import sys

import pytest

from sci0 import Game
from sci0.analysis.locations import Doubt
from sci0.analysis.program import Program
from sci0.analysis.sources import Sources
from sci0.formats.container import build_patch
from sci0.language.compiler import Compiler
from tests.support import DEMO

SCRIPT = 2
HEAD = """;;; Sierra Script 1.0 - (do not remove this comment)
(script# 2)
(include sci.sh)
(include game.sh)
(use Main) (use System) (use Game) (use Actor) (use Dialog)
(public cottage 0 Shout 1)
(local count [keys 3])
"""
PARTS = {
    "cottage": """(instance cottage of Room
    (properties
        picture 2
        horizon 100)
    (method (init &tmp step)
        (super init:)
        (= step 1)
        (= count 2)
        (Left)
        (Right)
        (left init:)
        (right init:))
    (method (handleEvent event)
        (if (Said 'look')
            (Print "One room."))
        (if (Said 'take')
            (Print "Nothing."))
        (Twin)))
""",
    "Left": '(procedure (Left)\n    (Print "Left.")\n    (++ count))\n',
    "Right": '(procedure (Right)\n    (Print "Right.")\n    (++ count))\n',
    "Shout": "(procedure (Shout loudness)\n    (OtherTwin)\n    (= [keys 1] loudness))\n",
    "Twin": "(procedure (Twin)\n    (-- count))\n",
    "OtherTwin": "(procedure (OtherTwin)\n    (-- count))\n",
    "left": "(instance left of Prop\n    (method (doit)\n        (super doit:)))\n",
    "right": "(instance right of Prop\n    (method (doit)\n        (super doit:)))\n",
}
SOURCE = HEAD + "".join(PARTS.values())


def build(game, text):
    path = game / "src" / "Cottage.sc"
    path.write_text(text)
    for key, data in Compiler(Game(game)).compile(path).resources.items():
        (game / str(key)).write_bytes(build_patch(data, key.kind))
    (game / "src" / "Cottage.sco").unlink()


@pytest.fixture
def built(game):
    build(game, SOURCE)
    return game


def edited(game, text):
    """This function saves a source without building it."""
    (game / "src" / "Cottage.sc").write_bytes(text.encode())
    return Sources(Program(Game(game)))


def locations(sources):
    routines = sources.program.routines(SCRIPT).values()
    return {offset: sources.locate(SCRIPT, offset) for routine in routines for offset in routine.code}


def doubts(sources):
    return {str(routine): routine.heading.doubt for routine in sources.script(SCRIPT).routines if routine.heading.doubt}


def test_every_instruction_has_its_line_and_variables_have_their_names(built):
    sources = edited(built, SOURCE)
    quoted = {sources.quote(location) for location in locations(sources).values()}
    assert quoted >= {"(= count 2)", "(if (Said 'take')", '(Print "Right.")', "(= [keys 1] loudness))"}
    assert {location.file for location in locations(sources).values()} == {"src/Cottage.sc"}
    routines = {str(routine): routine for routine in sources.script(SCRIPT).routines}
    assert [variable.name for variable in routines["cottage::init"].temporaries] == ["step"]
    assert [variable.name for variable in routines["Shout"].parameters] == ["loudness"]
    assert sources.variable_names(SCRIPT) == ["count", "keys", "", ""]


def test_a_file_as_windows_saves_it_has_the_same_lines(built):
    expected = locations(edited(built, SOURCE))
    assert locations(edited(built, "\ufeff" + SOURCE.replace("\n", "\r\n"))) == expected


@pytest.mark.parametrize(
    ("old", "new", "routine"),
    [
        ('"One room."', '"A much longer text, which moves every other string."', "cottage::handleEvent"),
        ("'take'", "'open/door'", "cottage::handleEvent"),
        ("(= step 1)", "(= step 1000) (= step 2)", "cottage::init"),
        ("(Left)\n        (Right)", "(Right)\n        (Left)", "cottage::init"),
        ("(left init:)\n        (right init:))", "(right init:)\n        (left init:))", "cottage::init"),
        ('"Left."', '"Port."', "Left"),
        ("loudness))", "(+ loudness 1)))", "Shout"),
    ],
)
def test_an_edit_costs_only_its_own_routine_its_lines(built, old, new, routine):
    sources = edited(built, SOURCE.replace(old, new))
    assert doubts(sources) == {routine: Doubt.DIFFERS}
    assert all(locations(sources).values())


def test_routines_and_objects_keep_their_lines_in_any_order(built):
    def by_meaning(sources):
        routines = sources.script(SCRIPT).routines
        return {
            offset: (str(routine), location.line - routine.heading.line)
            for routine in routines
            for offset, location in routine.lines.items()
        }

    expected = by_meaning(edited(built, SOURCE))
    assert by_meaning(edited(built, HEAD + "; moved\n" + "".join(reversed(PARTS.values())))) == expected


@pytest.mark.parametrize("seed", range(4))
def test_no_line_is_wrong_after_lines_are_swapped_moved_or_deleted(built, seed):
    original = SOURCE.splitlines()
    before = locations(edited(built, SOURCE))
    simple = [index for index, line in enumerate(original) if line[:1] == " " and line.count("(") == line.count(")")]
    generator = random.Random(seed)
    exact = 0
    for _ in range(8):
        order = list(range(len(original)))  # for each line of the edited source, the index that it had
        first, second = generator.sample(simple, 2)
        match generator.choice(["swap", "move", "delete"]):
            case "swap":
                order[first], order[second] = second, first
            case "move":
                order.insert(second, order.pop(first))
            case "delete":
                del order[first]
        sources = edited(built, "\n".join(original[index] for index in order))
        for offset, location in locations(sources).items():
            if location is None:
                continue
            was = before[offset].line - 1
            if location.doubt:
                heading = max(index for index in range(was + 1) if re.search(r"\((method|procedure)", original[index]))
                assert order[location.line - 1] == heading
            else:
                exact += 1
                assert order[location.line - 1] == was
    assert exact


def test_strings_that_go_to_a_text_resource_are_compared_too(game):
    source = SOURCE.replace("(script# 2)", "(script# 2) (text# 2)")
    build(game, source)
    swapped = source.replace("One room.", "?").replace("Nothing.", "One room.").replace("?", "Nothing.")
    assert doubts(edited(game, swapped)) == {"cottage::handleEvent": Doubt.DIFFERS}


def test_a_source_with_an_error_gives_first_lines(built):
    sources = edited(built, SOURCE.replace("(= step 1)", "(= step unknown"))
    found = {(sources.quote(location), location.doubt) for location in locations(sources).values() if location}
    assert ("(method (handleEvent event)", Doubt.NOT_COMPILED) in found
    assert all(doubt is Doubt.NOT_COMPILED and text.startswith(("(method", "(procedure")) for text, doubt in found)


def test_studios_syntax_gives_first_lines_and_says_so(built):
    studio = """/* (instance cottage of Room (method (init) */
(script 2)
(instance public cottage of Room
    // (method (handleEvent event)
    (method (init) Left() Right())
    (method (handleEvent pEvent) Print("(method (init)") Twin())
)
(procedure (Twin) --count)
"""
    sources = edited(built, studio)
    headings = {str(routine): routine.heading for routine in sources.script(SCRIPT).routines}
    assert {name: heading.line for name, heading in headings.items()} == {
        "cottage::init": 5,
        "cottage::handleEvent": 6,
        "Twin": 8,
    }
    assert headings["Twin"].with_caveat == "src/Cottage.sc:8 (first line only, as the source is in SCI Studio's syntax)"


def test_a_renamed_object_and_another_scripts_source_give_no_line(built):
    sources = edited(built, SOURCE.replace("left", "port"))
    assert "port::doit" not in map(str, sources.script(SCRIPT).routines)
    assert not any(locations(edited(built, (DEMO / "src" / "Saves.sc").read_text())).values())


def test_a_property_has_its_line_only_while_its_value_is_the_same(built):
    def line_of_horizon(text):
        sources = edited(built, text)
        location = sources.script(SCRIPT).locate_object(sources.program.exported(SCRIPT), "horizon")
        return sources.quote(location), location.doubt

    assert line_of_horizon(SOURCE.replace("picture 2", "picture 3")) == ("horizon 100)", None)
    assert line_of_horizon(SOURCE.replace("100", "90")) == ("(instance cottage of Room", Doubt.DIFFERS)


def test_a_game_that_nobody_is_debugging_imports_none_of_this():
    program = (
        f"import sys, sci0; game = sci0.Engine.start_game({str(DEMO)!r}); game.enter_room(2); game.say('look'); "
        "print([name for name in sys.modules if name.startswith(('sci0.analysis.source', 'sci0.language.compiler'))])"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "[]\n"
