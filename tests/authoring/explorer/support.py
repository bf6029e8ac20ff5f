"""The explorer's tests plant faults in Gull Point's cottage, room 2, in the place of these pieces of its source."""

import json

PET = """(Print "One ear turns toward you, notes your rank, and turns back.")"""
FIRE = "(fire init: setCycle: Forward)"
SEARCH = "(procedure (SearchCoat)"


def explore(sci0, game, *more, turns=12):
    """This function returns the outcome of a short run, and its findings."""
    outcome = sci0("explore", game, *more, "--turns", turns, "--jobs", 1, "--json", "--out", "found")
    return outcome, json.loads(outcome.out)
