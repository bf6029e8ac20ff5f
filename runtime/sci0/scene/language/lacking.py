"""This module words the error for an unknown name: a typo, or a part of Sierra's language that scenes lack."""

from collections.abc import Iterable

from sci0.errors import suggest
from sci0.language.reader import ARRAY, SAID

_PARSER = "Say types a sentence into a running game"
_IN_ORDER = "a scene runs from top to bottom, and waits with Wait, Cycles and Await"

# Each key lists names from Sierra's language, and its value says what a scene does instead.
_LACKING = {
    "Said Parse SetSynonyms synonyms": _PARSER,
    "class": "declare an (instance name of Class ...), which can have methods",
    "Script setScript changeState Timer": _IN_ORDER,
    "script# use public extern ScriptID DisposeScript": "a scene is not a script, and has sci.sh built in",
    "enum": "write a (define NAME value) for each",
    "send": "write (object selector: ...)",
    "switchto": "write switch, with a number for each case",
    "breakif contif": "write (if test (break)) or (if test (continue))",
    "argc &rest paramTotal": "name each parameter; those that are left out are 0",
    "Load UnLoad LoadMany": "a resource is loaded when it is used",
    "Follow Chase Wander Jump JumpTo Orbit Path DPath Avoid Avoider setAvoider": "their one motion is MoveTo",
    "Ego": "use an Actor, and hand it to Player",
    "Feature PicView Extra Door": "use a View or a Prop",
    "Sound DoSound Game Region Rgn Locale User Event GetEvent handleEvent Inventory InvItem": "",
    "List Set Collection Collect EventHandler File Code asm": "",
}
_INSTEAD = {name.lower(): advice for names, advice in _LACKING.items() for name in names.split()}

LACKING_SYNTAX = {
    ARRAY: "arrays are part of Sierra's language that scenes lack; a plain variable can hold a whole string",
    SAID: "'...' is a Said spec, a part of Sierra's language that scenes lack; "
    'strings stand between straight double quotes, "like this"',
}


def unknown(what: str, name: str, known: Iterable[str], hint: str = "") -> str:
    """This function returns the message for a call, class, name or selector that is not among the `known` ones."""
    instead = _INSTEAD.get(name.lower())
    if instead is None:
        return f"unknown {what} {name[:40]}{suggest(name, known) or hint}"
    return f"{name} is part of Sierra's language that scenes lack" + (f"; {instead}" if instead else "")
