"""An answer is what the side panel shows after the author has clicked something to ask "why?"."""

from collections.abc import Sequence
from dataclasses import dataclass

from sci0.authoring.debugger.messages import MessageOrigin
from sci0.authoring.debugger.sentences import NearMiss, TriedSpec
from sci0.authoring.debugger.variables import Watchable
from sci0.authoring.tester.questions import LastChange, WatchedWord
from sci0.driver.transcript import Dialog, Sentence


@dataclass(frozen=True, eq=False)
class ChangeAnswer:
    """This says what changed a variable or a property. There is no `change` if the replay went another way."""

    watched: Watchable
    word: WatchedWord
    change: LastChange | None
    is_latest: bool = True  # False once the author has asked for an earlier one


@dataclass(frozen=True, eq=False)
class MessageAnswer:
    """This says where a dialog came from. There is no `origin` if the replay went another way."""

    dialog: Dialog
    origin: MessageOrigin | None


@dataclass(frozen=True, eq=False)
class SentenceAnswer:
    """This says which specs the game tried on a sentence."""

    sentence: Sentence
    tried: Sequence[TriedSpec]
    misses: Sequence[NearMiss]


@dataclass(frozen=True, eq=False)
class ScriptAnswer:
    """This says what loaded a script."""

    script: int
    load: LastChange | None


@dataclass(frozen=True, eq=False)
class ScriptChoice:
    """This stands for the list of all scripts, from which the author opens one."""


Answer = ChangeAnswer | MessageAnswer | SentenceAnswer | ScriptAnswer | ScriptChoice
