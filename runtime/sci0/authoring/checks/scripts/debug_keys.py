"""This rule finds debug keys that a player can still use.

The templates come with keys that go to any room, give any item or show the hidden screens, and authors add their own.
They are recognised by what they do, and count as switched off if they depend on a variable that no script ever sets.
"""

from collections import defaultdict
from collections.abc import Iterator

from sci0.analysis.conventions import CHANGE_SCORE, GET_ITEMS, NEW_ROOM
from sci0.analysis.effects import Site
from sci0.analysis.flow import script_variable
from sci0.analysis.survey import Survey
from sci0.analysis.values import (
    Call,
    Condition,
    KernelCall,
    Operation,
    ProcedureCall,
    Send,
    Step,
    Store,
    Value,
    Variable,
    choices,
    spec_asked,
)
from sci0.analysis.wording import Wording
from sci0.authoring.checks.scripts.finding import ScriptFinding
from sci0.formats.keys import ALT_KEYS, key_name

_HIDDEN_SCREENS = {2: "shows the priority screen", 4: "shows the control screen"}  # by the argument of Show
_WITH_A_TYPED_NUMBER = {NEW_ROOM: "goes to any room", GET_ITEMS: "gives any item"}
_WITH_AN_ALT_KEY = {NEW_ROOM: "changes rooms", GET_ITEMS: "gives an item", CHANGE_SCORE: "gives points"}


def debug_keys(survey: Survey) -> Iterator[ScriptFinding]:
    """This rule gives one finding for each routine that has debug keys."""
    by_routine: dict[object, list[tuple[Site, str]]] = defaultdict(list)
    for site, call in survey.calls("Show", "SetDebug", *_WITH_AN_ALT_KEY):
        if (effect := _debug_effect(survey, site, call)) and (trigger := _trigger(survey, site)):
            by_routine[site.within].append((site, f"{trigger} {effect}"))
    for found in by_routine.values():
        switched_on = [(site, text) for site, text in found if not _is_switched_off(survey, site)]
        if switched_on:
            yield _finding(sorted(switched_on, key=lambda pair: pair[0].offset or 0))


def _finding(keys: list[tuple[Site, str]]) -> ScriptFinding:
    site = keys[0][0]
    switch = next(_switches(site), None)
    fix = f"keep {switch.numbered_name} FALSE" if switch else "delete them, or put them under a variable that is FALSE"
    texts = ", ".join(dict.fromkeys(text for _, text in keys))
    message = f"Players can use these debug keys: {texts}. Before you release the game, {fix}."
    return ScriptFinding(site, "debug-keys", "warning", message, variable=switch)


def _debug_effect(survey: Survey, site: Site, call: Call) -> str:
    """This function says in words what a call does, if that is something that only an author should do."""
    match call:
        case KernelCall("SetDebug"):
            return "opens the debugger"
        case KernelCall("Show", (int(screen),)):
            return _HIDDEN_SCREENS.get(screen, "")
        case Send(name, (number, *_)) if name in _WITH_A_TYPED_NUMBER and _is_typed(survey, site, number):
            return _WITH_A_TYPED_NUMBER[name]
        case Send(name) if _key_tested(site) in ALT_KEYS.values():
            return _WITH_AN_ALT_KEY.get(name, "")
    return ""


def _is_typed(survey: Survey, site: Site, value: Value) -> bool:
    """This function says whether a value is a number that the player has just typed, as `GetNumber` returns."""
    if isinstance(value, Variable):
        stores = (step for step in site.history() if isinstance(step, Store) and step.target == value)
        value = next((store.value for store in stores), None)
    steps: list[Step] = []
    for choice in choices(value):
        callee = survey.effects.callee(choice) if isinstance(choice, ProcedureCall) else None
        steps += callee.steps if callee else [choice] if isinstance(choice, KernelCall) else []
    return any(isinstance(step, KernelCall) and step.name == "ReadNumber" for step in steps)


def _passed_tests(site: Site) -> Iterator[Value]:
    return (step.value for step in site.history() if isinstance(step, Condition) and step.outcome)


def _key_tested(site: Site) -> int | None:
    for tested in _passed_tests(site):
        match tested:
            case Operation("eq?", Send("message"), int(key)) | Operation("eq?", int(key), Send("message")):
                return key & 0xFFFF
    return None


def _trigger(survey: Survey, site: Site) -> str:
    """This function names the key, the sentence or the menu that leads to a site, or returns "" if none does."""
    if (key := _key_tested(site)) is not None:
        return key_name(key) or f"the key {key}"
    for tested in _passed_tests(site):
        if spec := spec_asked(tested):
            return Wording(survey.program).text(site.script, spec)
        match tested:
            case Operation("eq?", Call("MenuSelect" | "handleEvent"), int()):  # Either returns the menu's chosen item.
                return "a menu item"
    return ""


def _switches(site: Site) -> Iterator[Variable]:
    """This function yields the globals and locals that must be other than 0 for play to come to a site."""
    for step in site.history():
        match step:
            case Condition(Operation("eq?", tested, 0), False) | Condition(Operation("ne?", tested, 0), True):
                pass
            case Condition(Operation("eq?", tested, 1), True) | Condition(tested, True):
                pass
            case _:
                continue
        if isinstance(tested, Variable) and script_variable(tested, site.script):
            yield tested


def _is_switched_off(survey: Survey, site: Site) -> bool:
    """A site is switched off if it needs a variable that is always 0, or if every request for its script does."""
    requests = [request.script.site for request in survey.script_requests if request.script.number == site.script]
    is_never_loaded = bool(requests) and all(_needs_an_unset_switch(survey, request) for request in requests)
    return is_never_loaded or _needs_an_unset_switch(survey, site)


def _needs_an_unset_switch(survey: Survey, site: Site) -> bool:
    variables = filter(None, (script_variable(switch, site.script) for switch in _switches(site)))
    return any(all(given.value == 0 for given in survey.flow.assignments_to(variable)) for variable in variables)
