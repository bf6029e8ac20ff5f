"""This module finds the Said specs that a game tried on a sentence, and says why the nearest of them failed.

A spec is a near miss if one change would make it match: another word in the sentence, one word fewer, or one part
fewer in the spec. Each such change is tried with the kernel's own matching, so the reason that is given is a true one.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from sci0.authoring.debugger.listings import CodePlace, place_at
from sci0.driver.running_game import RunningGame
from sci0.formats.said import ANY_WORD, END, NO_WORD, SPEC_EXTENT
from sci0.formats.words import word
from sci0.kernel.events import SPEECH
from sci0.kernel.menus.records import ENABLED
from sci0.kernel.parser.specs import MAX_TOKENS, Pattern, compile_spec, matches
from sci0.kernel.parser.syntax import Phrase, Role
from sci0.pmachine import registers as reg
from sci0.pmachine.menus import HeapBar


class SpecOutcome(Enum):
    """An outcome says how a spec fared. One that ends with `>` matches a sentence without claiming it."""

    FAILED = auto()
    MATCHED = auto()
    CLAIMED = auto()


@dataclass(frozen=True)
class TriedSpec:
    """This is one call of Said, or one menu item whose spec the kernel tried."""

    data: bytes
    script: int | None  # the script in which the spec lies
    spec_place: CodePlace | None
    call_place: CodePlace | None
    receiver: int  # the address of the object whose method made the call
    outcome: SpecOutcome


class SentenceListener:
    """This class listens to a replay, for the sentence that has some index in the transcript."""

    def __init__(self, running: RunningGame, index: int, hooks: ExitStack) -> None:
        self._running = running
        self._index = index
        self._is_listening = False
        self.tree: Phrase | None = None
        self.tried: list[TriedSpec] = []
        hooks.enter_context(running.hooks.before_call("Parse", self._before_parse))
        hooks.enter_context(running.hooks.after_call("Parse", self._after_parse))
        hooks.enter_context(running.hooks.after_call("Said", self._after_said))
        hooks.enter_context(running.hooks.after_call("MenuSelect", self._after_menu_select))

    def _before_parse(self, _: list[int]) -> None:
        """This method starts listening at the wanted sentence. It is called before the transcript adds that."""
        self._is_listening = len(self._running.transcript.entries) == self._index

    def _after_parse(self, _: list[int], understood: int) -> None:
        if self._is_listening:
            self.tree = self._running.machine.parser.tree if understood else None
            self.tried = []

    def _after_said(self, arguments: list[int], matched: int) -> None:
        """This method notes a spec, unless Said did not try it because the event was claimed or was no sentence."""
        was_tried = matched or not self._running.machine.parser.claimed
        if self._is_listening and arguments and arguments[0] and was_tried:
            self._add(arguments[0], bool(matched))

    def _after_menu_select(self, arguments: list[int], choice: int) -> None:
        event = self._running.objects.at(arguments[0]) if self._is_listening and arguments else None
        if event is None or event.get("type") != SPEECH or (word(choice) <= 0 and event.get("claimed")):
            return
        for menu_number, menu in enumerate(HeapBar.of(self._running.heap).menus, 1):
            for item_number, item in enumerate(menu.items, 1):
                is_chosen = choice == menu_number << 8 | item_number
                if item.said and item.state & ENABLED:
                    self._add(item.said, is_chosen)
                if is_chosen:
                    return

    def _add(self, address: int, matched: bool) -> None:
        running = self._running
        registers = running.machine.registers
        extent = SPEC_EXTENT.match(bytes(running.heap.bytes[address : address + 2 * (MAX_TOKENS + 1)]) + 2 * END)
        data = extent[0] if extent else END
        if not matched:
            outcome = SpecOutcome.FAILED
        else:
            outcome = SpecOutcome.CLAIMED if compile_spec(data).claims else SpecOutcome.MATCHED
        script, _ = running.names.script_at(address) or (None, 0)
        call_place = place_at(running.names, registers[reg.PC] - 1)
        self.tried.append(
            TriedSpec(data, script, place_at(running.names, address), call_place, registers[reg.SELF], outcome)
        )


class NearMiss(NamedTuple):
    """A near miss fails on the word `typed`, in whose place it wants one of `wanted`. Words are given by their groups.

    If nothing is wanted, the typed word is one too many. If nothing was typed, the sentence lacks a wanted word.
    """

    spec: TriedSpec
    typed: int | None
    wanted: tuple[int, ...]


def nearest_misses(tree: Phrase, tried: Sequence[TriedSpec]) -> list[NearMiss]:
    """This function returns the specs that one change would have made match, the nearest first.

    A spec is the nearer for each typed word that it has. The objects count for more than the verb, because a room has
    many specs with any one verb. A spec that has none of the typed words counts only if it stands under one that
    matched with `>`, as '/door' does under 'look>'.
    """
    typed_groups = set(_groups_in(tree))
    verb = _verb_of(tree)
    ranked: list[tuple[int, int, int, NearMiss]] = []
    matched_in: set[int] = set()  # the objects whose methods have had a match
    for spec in tried:
        if spec.outcome is not SpecOutcome.FAILED:
            matched_in.add(spec.receiver)
            continue
        pattern = compile_spec(spec.data).pattern
        shared = typed_groups & set(_groups_in(pattern))
        has_verb = any(part.role == Role.HEAD for part in pattern.parts)
        if spec.receiver in matched_in and not has_verb:
            shared |= {verb} if verb else set()
        if shared and (miss := _one_change(spec, tree, pattern)):
            ranked.append((-len(shared - {verb}), -len(shared), len(ranked), miss))
    return [miss for *_, miss in sorted(ranked)]


def _one_change(spec: TriedSpec, tree: Phrase, pattern: Pattern) -> NearMiss | None:
    spec_groups = [group for group in dict.fromkeys(_groups_in(pattern)) if group not in (ANY_WORD, NO_WORD)]
    typed_groups = list(dict.fromkeys(_groups_in(tree)))
    for typed in typed_groups:
        if wanted := tuple(group for group in spec_groups if matches(_replaced(tree, typed, group), pattern)):
            return NearMiss(spec, typed, wanted)
    for typed in typed_groups:
        if (shorter := _without(tree, typed)) and matches(shorter, pattern):
            return NearMiss(spec, typed, ())
    for removed, rest in _with_a_part_removed(pattern):
        if _has_no_counterpart(tree, removed) and matches(tree, rest):
            return NearMiss(spec, None, tuple(dict.fromkeys(_groups_in(_main_words(removed)))))
    return None


def _groups_in(tree: Phrase | Pattern) -> Iterator[int]:
    if tree.group is not None:
        yield tree.group
    for part in tree.parts:
        yield from _groups_in(part)


def _verb_of(tree: Phrase) -> int | None:
    phrase: Phrase | None = tree
    while phrase and phrase.group is None:
        phrase = phrase.part(Role.HEAD)
    return phrase.group if phrase else None


def _replaced(phrase: Phrase, old: int, new: int) -> Phrase:
    parts = tuple(_replaced(part, old, new) for part in phrase.parts)
    return Phrase(phrase.role, parts, new if phrase.group == old else phrase.group)


def _without(phrase: Phrase, group: int) -> Phrase | None:
    """This function takes a word out of a phrase. A phrase that loses its head goes altogether, with its modifiers."""
    if phrase.group is not None:
        return None if phrase.group == group else phrase
    parts = tuple(filter(None, (_without(part, group) for part in phrase.parts)))
    shorter = Phrase(phrase.role, parts)
    has_lost_its_head = phrase.part(Role.HEAD) and not shorter.part(Role.HEAD)
    return None if has_lost_its_head or not parts else shorter


def _with_a_part_removed(pattern: Pattern) -> Iterator[tuple[Pattern, Pattern]]:
    """This function yields each object and modifier that a pattern requires, with what is left without it."""
    for index, part in enumerate(pattern.parts):
        before, after = pattern.parts[:index], pattern.parts[index + 1 :]
        for removed, rest in _with_a_part_removed(part):
            yield removed, pattern._replace(parts=(*before, rest, *after))
        if part.role in (Role.DIRECT_OBJECT, Role.INDIRECT_OBJECT, Role.MODIFIER):
            yield part, pattern._replace(parts=before + after)


def _has_no_counterpart(phrase: Phrase, part: Pattern) -> bool:
    """This function says whether a sentence lacks a part altogether. Any phrase may lack a modifier."""
    if part.role == Role.MODIFIER:
        return True
    return phrase.role != part.role and all(_has_no_counterpart(inner, part) for inner in phrase.parts)


def _main_words(part: Pattern) -> Pattern:
    """This function leaves out the modifiers of an object."""
    return part if part.role == Role.MODIFIER else part._replace(parts=part.parts[:1])
