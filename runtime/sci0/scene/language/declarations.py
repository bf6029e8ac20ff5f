"""This is a first pass over a scene.

It finds every name that the scene declares, so that their order does not matter.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from sci0.errors import Sci0Error
from sci0.formats.game import Game
from sci0.language.reader import ARRAY, Form, Group, Literal, Name, SceneError, Source, groups_in
from sci0.scene.classes import ALIASES, CLASSES, GLOBALS, selectors
from sci0.scene.language.code import SceneInstance, SceneProcedure
from sci0.scene.language.constants import CONSTANTS
from sci0.scene.language.lacking import LACKING_SYNTAX, unknown
from sci0.scene.language.operators import ASSIGNMENTS, OPERATORS
from sci0.scene.values import Value, checked_word

if TYPE_CHECKING:
    from sci0.scene.language.game_names import GameNames


def spelling(name: str, known: Collection[str]) -> str | None:
    """This returns the known name that is spelt exactly so, or else the only one that differs in letter case alone."""
    if name in known:
        return name
    lower = name.lower()
    matches = {candidate for candidate in known if candidate.lower() == lower}
    if len(matches) > 1:
        raise Sci0Error(f"{name} could mean {' or '.join(sorted(matches))}; write it in the right letter case")
    return next(iter(matches), None)


def is_word(form: Form, text: str) -> bool:
    return isinstance(form, Name) and form.text.lower() == text


class SceneDeclarations:
    """These are the names that one scene can use. `game` has the game's names too, if the scene starts it."""

    def __init__(self, source: Source, forms: list[Form], game: Game | None = None, running: bool = False) -> None:
        self.source = source
        self.game: GameNames | None = None  # if the scene starts it
        self._locals: set[str] = set()  # the variables that `local` declares, which hide the game's globals
        self.defines: dict[str, int | str] = {}
        self.variables = set(GLOBALS)
        self.procedures: dict[str, SceneProcedure] = {}
        self.instances: dict[str, SceneInstance] = {}
        self.selectors = dict(selectors())
        self.bodies: list[tuple[SceneProcedure, list[Form], SceneInstance | None]] = []
        self.properties: dict[int, tuple[str, list[tuple[Name, Form]]]] = {}  # by where the instance stands
        self._first_spellings: dict[str, str] = {}
        groups = list(groups_in(forms))
        if game and (running or any(group.head == "startgame" for group in groups)):
            from sci0.scene.language.game_names import names_of  # scenes without a game need none of it

            self.game = names_of(game)
            self.selectors |= self.game.selectors
            declared = (item for group in groups if group.head == "local" for item in group.items)
            self._locals = {item.text for item in declared if isinstance(item, Name)}
        for group in groups:
            if group.head in LACKING_SYNTAX and not (group.head == ARRAY and self.game):
                raise self.error(LACKING_SYNTAX[group.head], group)
        self._scan(forms, [])

    def game_global(self, name: str) -> str | None:
        """This returns the name if it is one of the game's globals, and the scene has not hidden it with its own."""
        if self.game is None or name in self._locals or name in self.instances or name in self.defines:
            return None
        return name if self.game.is_global(name) else None

    def is_undeclared(self, name: str) -> bool:
        """This says whether a variable is the scene's only because it is set, in a scene that starts a game."""
        return self.game is not None and name not in self._locals

    @contextmanager
    def at(self, form: Form) -> Iterator[None]:
        """This context manager gives a form's place to any error that has no place yet."""
        try:
            yield
        except SceneError:
            raise
        except Sci0Error as error:
            raise self.error(str(error), form) from None

    def error(self, problem: str, form: Form) -> SceneError:
        return SceneError(problem, self.source, form.at)

    def number(self, value: int, form: Form) -> int:
        try:
            return checked_word(value)
        except Sci0Error as error:
            raise self.error(str(error), form) from None

    def constant(self, form: Form) -> int | str | None:
        """This returns the value of a literal, a constant or arithmetic on those, and None for any other form.

        A literal is not yet cut to 16 bits.
        """
        if isinstance(form, Literal):
            return form.value
        if isinstance(form, Name):
            if form.text in self.variables or form.text in self.instances or self.game_global(form.text):
                return None
            return self.defines.get(form.text, CONSTANTS.get(form.text))
        if form.head not in OPERATORS:
            return None
        operands: list[Value] = []
        for item in form.items[1:]:
            if (value := self.constant(item)) is None:
                return None
            operands.append(self.number(value, item) if isinstance(value, int) else value)
        with self.at(form):
            OPERATORS[form.head].check_count(len(operands))
            result = OPERATORS[form.head].apply(operands)
        assert isinstance(result, int)
        return result

    def _scan(self, forms: list[Form], local: list[str]) -> None:
        """This looks through some forms, and declares the names that they introduce.

        `local` has the parameters and temporaries of the procedure that the forms are in.
        """
        for before, form in zip([None, *forms], forms, strict=False):
            if isinstance(form, Group):
                self._group(form, local)
            elif isinstance(form, Name) and (form.text[0] == "@" or (before and is_edit_option(before))):
                self._variable(form, local)

    def _group(self, form: Group, local: list[str]) -> None:
        head = form.head
        rest = form.items[1:]
        if head == "define":
            self._define(form)
        elif head == "procedure":
            procedure = self._procedure(form, None)
            self._claim(procedure.name, form)
            self.procedures[procedure.name] = procedure
        elif head == "instance":
            self._instance(form)
        else:
            if head in ("local", "="):
                for name in _declared_names(rest if head == "local" else rest[:1]):
                    self._variable(name, local)
            self._scan(form.items, local)

    def _variable(self, form: Name, local: list[str]) -> None:
        """This declares a name that the scene sets as a variable, unless the name is known already."""
        name = form.text.lstrip("@")
        with self.at(form):
            if name in self.variables or name in self.defines or spelling(name, local) or spelling(name, GLOBALS):
                return
            if self.game and name not in self._locals:
                if self.game_global(spelling(name, self.game.globals) or name):
                    return
                self.game.refuse_typo(name)
        if (twin := self._first_spellings.setdefault(name.lower(), name)) != name:
            raise self.error(
                f"the variables {twin} and {name} differ only in letter case; spell them alike, or rename one", form
            )
        self.variables.add(name)

    def _claim(self, name: str, form: Form) -> None:
        """This refuses a name that has been declared before."""
        if name in self.defines or name in self.procedures or name in self.instances:
            raise self.error(f"{name} is declared twice", form)

    def _define(self, form: Group) -> None:
        match form.items:
            case [_, Name(name), expression]:
                self._claim(name, form)
                if isinstance(expression, Name):
                    with self.at(expression):
                        found = spelling(expression.text, {*self.defines, *CONSTANTS})
                    expression = Name(found or expression.text, expression.at)
                if (value := self.constant(expression)) is None:
                    raise self.error("a define is a number, a string, or arithmetic on earlier constants", expression)
                self.defines[name] = value
            case _:
                raise self.error("write (define NAME value)", form)

    def _procedure(self, form: Group, owner: SceneInstance | None) -> SceneProcedure:
        match form.items:
            case [_, Group([Name(name), *parameters]), *body] if all(isinstance(item, Name) for item in parameters):
                names = [item.text for item in parameters if isinstance(item, Name)]
                split = [name.lower() for name in [*names, "&tmp"]].index("&tmp")
                receiver = ["self"] if owner else []
                procedure = SceneProcedure(name, receiver + names[:split], names[split + 1 :])
                self.bodies.append((procedure, body, owner))
                self._scan(body, procedure.parameters + procedure.temporaries)
                return procedure
        raise self.error(f"write ({form.head} (name parameters...) body...)", form)

    def _instance(self, form: Group) -> None:
        match form.items:
            case [_, Name(name), of, Name() as kind, *parts] if is_word(of, "of"):
                self._claim(name, form)
            case _:
                raise self.error("write (instance name of Class (properties ...))", form)
        found = spelling(kind.text, [*CLASSES, *ALIASES])
        if found is None:
            raise self.error(unknown("class", kind.text, CLASSES), kind)
        instance = self.instances[name] = SceneInstance(name, ALIASES.get(found, found))
        pairs: list[tuple[Name, Form]] = []
        for part in parts:
            if isinstance(part, Group) and part.head == "method":
                procedure = self._procedure(part, instance)
                if procedure.name.lower() in CLASSES[instance.kind].NEVER_SENT.lower().split():
                    raise self.error(
                        f"a scene's {instance.kind} is never sent {procedure.name}:, so this method would not run; "
                        "override doit: or give it a caller to cue",
                        part,
                    )
                instance.methods[procedure.name.lower()] = procedure
                self.selectors.setdefault(procedure.name.lower(), procedure.name)
            elif isinstance(part, Group) and part.head == "properties":
                for index in range(1, len(part.items), 2):
                    match part.items[index : index + 2]:
                        case [Name() as key, value]:
                            pairs.append((key, value))
                        case _:
                            raise self.error("properties are pairs of a name and a value", part.items[index])
            else:
                raise self.error("an instance holds (properties ...) and (method ...)", part)
        self.properties[form.at] = (name, pairs)


def _declared_names(forms: list[Form]) -> Iterator[Name]:
    """This yields the names in a list such as `a b = 5 c = d`, without their first values."""
    for before, form in zip([None, *forms], forms, strict=False):
        is_first_value = before is not None and is_word(before, "=")
        if isinstance(form, Name) and form.text not in ASSIGNMENTS and not is_first_value:
            yield form


def is_edit_option(form: Form) -> bool:
    """This says whether a form is #edit. A variable after that is passed by address, with or without an @."""
    return isinstance(form, Name) and form.text.lower() in ("#edit", "#edit:")
