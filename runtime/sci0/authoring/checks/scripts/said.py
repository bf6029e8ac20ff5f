"""The rule for Said specs: those that end the interpreter, and those that never match."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from sci0.analysis.effects import Site
from sci0.analysis.program import Routine
from sci0.analysis.survey import Survey
from sci0.analysis.values import Call, Condition, KernelCall, Send, Spec, Step, choices, spec_asked
from sci0.analysis.wording import Wording
from sci0.authoring.checks.findings import Severity
from sci0.authoring.checks.scripts.flaws import Flaw
from sci0.authoring.checks.scripts.sentences import Language, groups_in, shapes
from sci0.errors import Sci0Error
from sci0.formats import vocab
from sci0.formats.said import ANY_NUMBER, ANY_WORD, NO_WORD
from sci0.formats.script import Synonyms
from sci0.kernel.parser.matching import matches
from sci0.kernel.parser.parser import Vocabulary
from sci0.kernel.parser.specs import compile_spec
from sci0.kernel.parser.syntax import Role
from sci0.phrasing import listed, quoted

_MOST_SHAPES = 4000  # of sentence that are tried on one spec
_PLACES = {Role.HEAD: "a verb", Role.DIRECT_OBJECT: "a noun", Role.INDIRECT_OBJECT: "a noun"}


def bad_said(survey: Survey) -> Iterator[Flaw]:
    with suppress(Sci0Error):  # a vocabulary that cannot be read has a finding of its own
        yield from _Rule(survey).flaws()


class _Rule:
    def __init__(self, survey: Survey) -> None:
        self.survey, (words, suffixes, grammar) = survey, Vocabulary.of(survey.game)
        self.wording = Wording(survey.program)
        blocks = (it.parsed.all(Synonyms) for it in survey.program.scripts.values())
        self.groups = {ANY_WORD, NO_WORD, ANY_NUMBER, *(word.group for word in self.wording.words)}
        self.language = Language(
            vocab.parse_findable_words(words),
            vocab.parse_suffixes(suffixes),
            vocab.parse_grammar(grammar),
            [pair for each in blocks for block in each for pair in block.pairs],
        )

    def flaws(self) -> Iterator[Flaw]:
        flow = self.survey.flow
        uses = [(site, call.arguments) for site, call in self.survey.calls("Said", "SetMenu")]
        uses += [(given.site, (given.value,)) for each in flow.assignments.values() for given in each]
        specs = {
            (site.script, it): site
            for site, values in uses[::-1]
            for value in values
            for it in choices(value)
            if isinstance(it, Spec)
        }
        faulty = set()
        for (script, spec), site in specs.items():
            if problem := self._by_itself(site.script, spec):
                faulty.add((script, spec))
                yield Flaw(site, "bad-said", *problem)
        for site, call in self.survey.calls("Said"):
            asked = spec_asked(call)
            if not asked:
                problem = _no_spec(call)
            elif (site.script, asked) in faulty or _gives_back(site, call):
                problem = None
            else:
                problem = self._in_its_place(site.script, asked, call)
            if problem:
                yield Flaw(site, "bad-said", *problem)

    def _by_itself(self, script: int, spec: Spec) -> tuple[Severity, str] | None:
        (pattern, _, refusal), text = compile_spec(spec.data), partial(self.wording.text, script)
        if refusal:
            return "error", f'The interpreter ends on {text(spec)} with "Bad Said Spec": {refusal}.'
        if gone := sorted({group for _, _, group in groups_in(pattern)} - self.groups):
            return "warning", (
                f"{text(spec)} has {listed('word group', gone)}, which the vocabulary no longer has. Put the word "
                "back if it is wanted, and compile the script again."
            )
        for group, role in self.language.misfits(pattern)[:1]:
            word = self.wording.word(script, spec, group)
            if group == NO_WORD:
                why = "!* matches only inside square brackets, as in [/!*]"
            elif not self.language.classes[group] or role not in _PLACES:
                why = f'the vocabulary is out of order, so "{word}" cannot be typed'
            else:
                why = f'"{word}" stands where {_PLACES[role]} must. Make it one in the vocabulary, or move it'
            return "warning", f"No sentence can match {text(spec)}: {why}."
        return None

    def _in_its_place(self, script: int, spec: Spec, call: Call) -> tuple[Severity, str] | None:
        """Whether the Said calls that always come before it leave it any sentence."""
        text, earlier = partial(self.wording.text, script), list(_earlier(call))
        matched = [other for other, outcome in earlier if outcome]
        takers = [it for it, outcome in earlier[::-1] if not outcome and (_claims(it) or outcome is False)]
        if not earlier:
            return None
        if claimer := next(filter(_claims, matched), None):
            why = f"it is asked only once {text(claimer)} has claimed the sentence. End that spec with >"
        elif (culprits := _takers_of_all([spec, *matched], takers)) is None:
            return None
        elif culprits:
            others = listed("spec", [text(it) for it in culprits], 3)
            why = f"all its sentences go to the earlier {others}. Put the narrower spec first, or join the answers"
        elif rival := next((it for it in matched if _contradict(spec, it)), None):
            why = f"it is asked only if {text(rival)} has matched, which wants another word. Move it out of that test"
        else:
            return None
        return "warning", f"{text(spec)} is never true: {why}."


def _claims(spec: Spec) -> bool:
    return compile_spec(spec.data).claims


def _takers_of_all(needed: list[Spec], takers: list[Spec]) -> list[Spec] | None:
    """Those that between them get every sentence which matches all that is `needed`; or None if one is left."""
    patterns = [compile_spec(spec.data).pattern for spec in needed]
    rivals = [(spec, compiled.pattern) for spec in takers if not (compiled := compile_spec(spec.data)).refusal]
    culprits: dict[Spec, None] = {}
    for tried, sentence in enumerate(shapes(patterns)):
        if tried > _MOST_SHAPES:
            return None
        if all(matches(sentence, pattern) for pattern in patterns):
            taker = next((spec for spec, pattern in rivals if matches(sentence, pattern)), None)
            if not taker:
                return None
            culprits[taker] = None
    return list(culprits)


def _contradict(one: Spec, other: Spec) -> bool:
    """Each matches a sentence, and none matches both. Two modifiers can share one, which `shapes` does not try."""
    words = (word for spec in (one, other) for word in groups_in(compile_spec(spec.data).pattern))
    modified = len({group for _, modifies, group in words if modifies}) > 1
    return not modified and _takers_of_all([one, other], []) == [] and _takers_of_all([one], []) is None


def _no_spec(call: Call) -> tuple[Severity, str] | None:
    harm = "The interpreter reads whatever it finds as one, and may end"
    match call.arguments:
        case ():
            return "error", f"Said is given no spec. {harm}. Give it one, or delete the call."
        case (bytes(text), *_):
            string = quoted(text.decode("cp437"))
            return "error", f"Said is given the string {string}, not a spec. {harm}. Put it in single quotes."
    return None


def _earlier(call: Step) -> Iterator[tuple[Spec, bool | None]]:
    """The specs that are always asked first, the latest first, each with its answer if that is known here."""
    outcomes: dict[Step, bool] = {}
    for step in call.history():
        if isinstance(step, Condition) and isinstance(step.value, Call):
            outcomes[step.value] = step.outcome
        elif spec := spec_asked(step):
            yield spec, outcomes.get(step)


def _gives_back(site: Site, call: Call) -> bool:
    """Whether the routine may, before this call, unclaim the event or parse another sentence."""
    for step in site.within.steps if isinstance(site.within, Routine) else ():
        match step:
            case _ if step is call:
                break
            case Send("claimed", (value,)) if value != 1:
                return True
            case KernelCall("Parse"):
                return True
    return False
