"""A scene that starts a game may use the names of that game's globals, locals, objects and selectors."""

import re
from functools import lru_cache

from sci0.analysis.program import Program
from sci0.driver.running_game import conventions_of
from sci0.driver.variables import (
    NO_NAMES_HINT,
    global_names,
    has_local,
    is_global,
    is_numbered_local,
    local_names,
    script_called,
)
from sci0.errors import Sci0Error, suggest
from sci0.formats.game import Game

_LIKE_A_GLOBAL = re.compile(r"g[A-Z0-9]")


@lru_cache(maxsize=2)
def names_of(game: Game) -> "GameNames":
    return GameNames(conventions_of(game).program)


class GameNames:
    """These names are read from the game's resources, since a scene is compiled before its game runs."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.globals = global_names(self.program)
        self.selectors = {name.lower(): name for name in self.program.selector_numbers}

    def is_global(self, name: str) -> bool:
        return is_global(self.program, name)

    def is_local(self, name: str) -> bool:
        """This says whether any script has a local of this name. It reads every source, so it is asked last."""
        scripts = self.program.game.numbers("script")
        return is_numbered_local(name) or any(has_local(self.program, script, name) for script in scripts)

    def script(self, name: int | str) -> int | None:
        """This returns the script that has a number, or a name in game.ini."""
        if isinstance(name, str):
            return script_called(self.program, name)
        return name if self.program.game.has("script", name) else None

    def require_local(self, script: int | None, name: str) -> None:
        """This raises an error unless a script has a local of this name.

        A `script` of None stands for the current room's. That is not known until later, so any script's local will do.
        """
        if is_numbered_local(name):
            return
        if script is None:
            if not self.is_local(name):
                raise Sci0Error(f"no script has a local called {name[:40]}")
        elif name not in (names := local_names(self.program, script)):
            hint = suggest(name, filter(None, names))
            raise Sci0Error(f"script {script} has no local called {name[:40]}{hint}")

    def is_object(self, name: str) -> bool:
        return name in self.program.scripts_by_object_name

    def all(self) -> list[str]:
        return [*self.globals, *self.program.scripts_by_object_name]

    @property
    def hint(self) -> str:
        """This is added to the message about an unknown name, when no known name is like it."""
        return "" if self.program.global_names else NO_NAMES_HINT

    def refuse_typo(self, name: str) -> None:
        """This raises an error for an unknown name that looks like the name of a global.

        Setting a misspelt global would only make a variable of the scene's, and the test would go on without it.
        """
        if _LIKE_A_GLOBAL.match(name):
            hint = suggest(name, self.globals) or self.hint or f"; for a variable of the scene's, write (local {name})"
            raise Sci0Error(f"the game has no global called {name[:40]}{hint}")
