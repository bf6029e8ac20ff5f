"""These tests edit a copy of Gull Point, and compare it with the bundled one."""

import json

from tests.support import DEMO, recompile


def edit(game, *edits):
    """This function makes several edits, each a file, an old text and a new one, and then compiles once."""
    *earlier, last = edits
    for file, old, new in earlier:
        source = game / "src" / file
        assert old in source.read_text()
        source.write_text(source.read_text().replace(old, new))
    recompile(game, *last)


def compare(sci0, game, *more, old=DEMO, turns=16):
    """This function returns the outcome of a short comparison, and its findings."""
    outcome = sci0("explore", game, "--against", old, "--turns", turns, "--jobs", 1, "--json", "--out", "found", *more)
    return outcome, json.loads(outcome.out)


def line_of(game, file, text):
    lines = (game / "src" / file).read_text().splitlines()
    return f"src/{file}", next(number for number, line in enumerate(lines, 1) if text in line)
