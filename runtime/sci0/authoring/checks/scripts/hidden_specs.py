"""This module works out whether the earlier Said calls of a routine leave a later one any sentence.

A Said that matches claims the sentence, unless its spec ends with `>`, and every later Said is then false. An earlier
Said counts if a sentence cannot come to the later one without being put to it first. It may lie inside other Said
tests, as `'/door'` lies inside `'look>'`, and then takes only the sentences that match those too.
"""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from sci0.analysis.program import Routine
from sci0.analysis.values import Condition, KernelCall, Send, Spec, Step, spec_asked
from sci0.analysis.ways import Ways
from sci0.authoring.checks.scripts.sentences import needed_words, placed_words, sample_sentences
from sci0.kernel.parser.specs import Pattern, compile_spec, matches
from sci0.kernel.parser.syntax import Phrase, Role

_MOST_SENTENCES = 4000  # that are tried on one spec. A spec that needs more is not judged.


class SaidCall(NamedTuple):
    """A call of Said takes the sentences that match its spec and all the `outer` ones."""

    call: Step
    spec: Spec
    outer: tuple[Spec, ...] = ()


class RoutineSaids:
    """This class holds the Said calls of one routine."""

    def __init__(self, ways: Ways, routine: Routine) -> None:
        self._ways = ways
        self._routine = routine
        self._saids = [SaidCall(step, spec) for step in routine.steps if (spec := spec_asked(step))]
        self._matched = cache(matched_before)
        self._fresh_from = next((step.at for step in routine.steps if _makes_a_fresh_sentence(step)), None)

    def may_have_a_fresh_sentence(self, call: Step) -> bool:
        """This method tells whether the routine may unclaim the event, or parse another sentence, before a call."""
        return self._fresh_from is not None and self._fresh_from < call.at

    def that_hide(self, call: Step, needed: list[Spec]) -> list[SaidCall]:
        """This method returns the Saids that, between them, take every sentence for a call. It may return none.

        Those are the sentences that match all the `needed` specs. Quick tests come first, as few calls are hidden.
        """
        words = frozenset().union(*(_words_in(spec.data) for spec in needed))
        earlier = [said for said in self._saids if said.call.at < call.at and _could_match(said.spec, words)]
        earlier = [said for said in earlier if all(_could_match(spec, words) for spec in self._matched(said.call))]
        failed = _tests_before(call, outcome=False) if earlier else []
        rivals = [said for said in earlier if claims(said.spec) or said.call in failed]
        if not rivals or not _that_take_all(needed, rivals):
            return []
        placed = (said if said.call in failed else self._with_outer_specs(said, call) for said in rivals)
        return _that_take_all(needed, [said for said in placed if said]) or []

    def that_hide_a_noun(self, call: SaidCall) -> Iterator[tuple[int, SaidCall]]:
        """This method yields each of a spec's choices of noun whose sentences all go to one earlier Said, with that."""
        nouns = _nouns_in(call.spec.data)
        words = frozenset().union(*(_words_in(spec.data) for spec in (call.spec, *call.outer)))
        for earlier in self._saids if len(nouns) > 1 else ():
            shared = nouns & _nouns_in(earlier.spec.data) if earlier.call.at < call.call.at else ()
            if shared and _could_match(earlier.spec, words) and claims(earlier.spec):
                for noun in sorted(shared) if earlier.call in call.call.history() else ():
                    if _that_take_all([call.spec, *call.outer], [earlier], with_word=noun):
                        yield noun, earlier

    def _with_outer_specs(self, earlier: SaidCall, later: Step) -> SaidCall | None:
        """This method adds the specs that lead to an earlier Said. It returns None if something else decides that too.

        What the later call depends on as well makes no difference.
        """
        if earlier.call in later.history():
            return earlier
        passed_over = set(_tests_before(earlier.call, outcome=False)).difference(later.history())
        if not all(claims(spec) for step in passed_over if (spec := spec_asked(step))):
            return None
        shared = set.intersection(*map(set, self._ways.guards_in(self._routine, later.at)))
        for guards in self._ways.guards_in(self._routine, earlier.call.at):
            outer = [spec_asked(guard.value) if guard.outcome else None for guard in guards if guard not in shared]
            if all(outer):
                return earlier._replace(outer=tuple(filter(None, outer)))
        return None


def _makes_a_fresh_sentence(step: Step) -> bool:
    if isinstance(step, Send):
        return step.name == "claimed" and step.arguments not in ((), (1,))
    return isinstance(step, KernelCall) and step.name == "Parse"


def _tests_before(step: Step, outcome: bool) -> list[Step]:
    """This function returns the calls that are known to have been true, or false, on the way to a step."""
    tested = (
        earlier.value for earlier in step.history() if isinstance(earlier, Condition) and earlier.outcome == outcome
    )
    return [value for value in tested if isinstance(value, KernelCall)]


def matched_before(step: Step) -> list[Spec]:
    """This function returns the specs that a sentence has matched if it comes to a step, the latest first."""
    return list(filter(None, map(spec_asked, _tests_before(step, outcome=True))))


def claims(spec: Spec) -> bool:
    return compile_spec(spec.data).claims


def contradict(one: Spec, other: Spec) -> bool:
    """Two specs contradict each other if the first matches some sentence, and none matches both."""
    ours, theirs = (list(placed_words(pattern)) for pattern in _patterns([one, other]))
    if {word.place for word in ours}.isdisjoint(word.place for word in theirs):
        return False
    if len({word.group for word in (*ours, *theirs) if word.is_modifier}) > 1:
        return False  # A sentence can have two modifiers of one word, and the sample sentences never do.
    return _that_take_all([one, other], []) == [] and _that_take_all([one], []) is None


def would_hide(later: SaidCall, earlier: SaidCall) -> bool:
    """This function says whether a later Said, if it came first, would take every sentence of an earlier one."""
    return bool(_that_take_all([earlier.spec, *earlier.outer, *later.outer], [later]))


def _that_take_all(needed: list[Spec], rivals: list[SaidCall], with_word: int | None = None) -> list[SaidCall] | None:
    """This function returns the rivals that, between them, take every sentence that all the `needed` specs match.

    It returns None if some sentence is left over, and an empty list if there is no such sentence at all. `with_word`
    narrows it to the sentences that have that word.
    """
    patterns = _patterns(needed)
    by_rival = {rival: _patterns([rival.spec, *rival.outer]) for rival in rivals}
    takers = []
    for tried, sentence in enumerate(sample_sentences(patterns)):
        if tried > _MOST_SENTENCES:
            return None
        is_wanted = with_word is None or _has_word(sentence, with_word)
        if is_wanted and all(matches(sentence, pattern) for pattern in patterns):
            taking = (rival for rival, wanted in by_rival.items() if all(matches(sentence, one) for one in wanted))
            if not (taker := next(taking, None)):
                return None
            takers.append(taker)
    return list(dict.fromkeys(takers))


def _has_word(phrase: Phrase, group: int) -> bool:
    return phrase.group == group or any(_has_word(part, group) for part in phrase.parts)


def _patterns(specs: Iterable[Spec]) -> list[Pattern]:
    return [compile_spec(spec.data).pattern for spec in specs]


def _could_match(spec: Spec, words: frozenset[int]) -> bool:
    """This function says whether a spec could match a sentence that has only these words, and some that it lacks."""
    needed = _needed_by(spec.data)
    return needed is not None and not any(map(words.isdisjoint, needed))


@lru_cache(maxsize=4096)
def _needed_by(data: bytes) -> list[frozenset[int]] | None:
    compiled = compile_spec(data)
    return None if compiled.refusal else needed_words(compiled.pattern)


@lru_cache(maxsize=4096)
def _words_in(data: bytes) -> frozenset[int]:
    return frozenset(word.group for word in placed_words(compile_spec(data).pattern))


@lru_cache(maxsize=4096)
def _nouns_in(data: bytes) -> frozenset[int]:
    words = placed_words(compile_spec(data).pattern)
    return frozenset(word.group for word in words if word.place != Role.HEAD and not word.is_modifier)
