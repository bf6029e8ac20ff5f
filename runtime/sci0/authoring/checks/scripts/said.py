"""This rule finds Said specs that crash the interpreter, and specs that can never match.

Each spec is judged twice. By itself, it may be one that the interpreter refuses, or it may put a word where the grammar
never does. In its place, the Said calls that come before it in its routine may leave it no sentence, which
`hidden_specs.py` works out.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial

from sci0.analysis.effects import Site
from sci0.analysis.program import Routine
from sci0.analysis.reader import branch_target
from sci0.analysis.spec_errors import explain_spec_error
from sci0.analysis.survey import Survey
from sci0.analysis.values import (
    Call,
    Condition,
    Either,
    KernelCall,
    Operation,
    ProcedureCall,
    Send,
    Spec,
    Step,
    Store,
    Value,
    choices,
    spec_asked,
)
from sci0.analysis.wording import Wording
from sci0.authoring.checks.findings import Severity
from sci0.authoring.checks.scripts.finding import ScriptFinding
from sci0.authoring.checks.scripts.hidden_specs import (
    RoutineSaids,
    SaidCall,
    claims,
    contradict,
    matched_before,
    would_hide,
)
from sci0.authoring.checks.scripts.sentences import PlacedWord, WordRoles, placed_words
from sci0.authoring.checks.scripts.shown_text import text_lines
from sci0.errors import Sci0Error
from sci0.formats import vocab
from sci0.formats.opcodes import BRANCHES
from sci0.formats.said import ANY_NUMBER, ANY_WORD, NO_WORD, Operator, build_spec, parse_spec
from sci0.kernel.events import SPEECH
from sci0.kernel.parser.parser import Vocabulary
from sci0.kernel.parser.specs import MAX_TOKENS, Pattern, compile_spec
from sci0.kernel.parser.syntax import Role
from sci0.phrasing import listed, quoted

_MOST_LISTED = 3  # earlier specs in one message

_Problem = tuple[Severity, str]


def bad_said(survey: Survey) -> Iterator[ScriptFinding]:
    with suppress(Sci0Error):  # A vocabulary that is missing or damaged has a finding of its own.
        yield from _SaidChecker(survey).findings()


class _SaidChecker:
    """The checker holds what the rule needs to know of a game's vocabulary."""

    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self.wording = Wording(survey.program)
        words, suffixes, grammar = Vocabulary.of(survey.game)
        self._saids_in = cache(partial(RoutineSaids, survey.ways))
        self.groups = {ANY_WORD, NO_WORD, ANY_NUMBER, *(word.group for word in self.wording.words)}
        self.roles = WordRoles(
            vocab.parse_findable_words(words),
            vocab.parse_suffixes(suffixes),
            vocab.parse_grammar(grammar),
            [pair for script in survey.program.scripts.values() for pair in script.synonyms],
        )

    def findings(self) -> Iterator[ScriptFinding]:
        reported = set()
        for (script, spec), site in self._specs_in_use().items():
            if problem := self._problem_by_itself(site, spec):
                reported.add((script, spec))
                yield ScriptFinding(site, "bad-said", *problem)
        for site, call in self.survey.calls("Said"):
            asked = spec_asked(call)
            if not asked:
                problem = _problem_without_spec(call)
            elif (site.script, asked) in reported or not isinstance(site.within, Routine):
                continue
            else:
                problem = self._problem_in_its_place(site, asked, call, self._saids_in(site.within))
            if problem:
                yield ScriptFinding(site, "bad-said", *problem)

    def _specs_in_use(self) -> dict[tuple[int, Spec], Site]:
        """This method returns each spec that is asked, given to a menu or stored, with the first site that does so."""
        uses = [(site, value) for site, call in self.survey.calls("Said", "SetMenu") for value in call.arguments]
        uses += [(site, spec) for spec, site in self.survey.flow.stored(Spec)]
        sites: dict[tuple[int, Spec], Site] = {}
        for site, value in uses:
            for choice in choices(value):
                if isinstance(choice, Spec):
                    sites.setdefault((site.script, choice), site)
        return sites

    # A spec by itself

    def _problem_by_itself(self, site: Site, spec: Spec) -> _Problem | None:
        compiled = compile_spec(spec.data)
        if compiled.refusal:
            return "error", self._refusal(site.script, spec)
        if gone := sorted({word.group for word in placed_words(compiled.pattern)} - self.groups):
            return "warning", (
                f"{self.wording.text(site.script, spec)} has {listed('word group', gone)}, which the vocabulary no "
                "longer has. Put the word back if it is wanted, and compile the script again."
            )
        if misplaced := self.roles.misplaced(compiled.pattern):
            reason = self._why_misplaced(site, spec, *misplaced[0])
            return "warning", f"No sentence can match {self.wording.text(site.script, spec)}: {reason}"
        return self._word_that_never_matches(site.script, spec, compiled.pattern)

    def _word_that_never_matches(self, script: int, spec: Spec, pattern: Pattern) -> _Problem | None:
        """This method finds a word of the wrong class among a spec's choices, or one that a synonym replaces."""
        words = [word for word in placed_words(pattern) if word.group not in (ANY_WORD, NO_WORD)]
        replacements = self._synonyms_of(script)
        for group, place, is_modifier in words:
            meant = replacements.get(group)
            if meant is not None and PlacedWord(meant, place, is_modifier) not in words:
                other = self.wording.names.get(meant, meant)
                reason = (
                    f'this script\'s synonyms turn it into "{other}" before any Said. Write "{other}" in its place.'
                )
            elif is_modifier or self.roles.can_be(group, Role(place)) or self.roles.is_pronoun(group):
                continue
            else:
                wanted = "Imperative Verb" if place == Role.HEAD else "Noun"
                reason = f"it needs the class {wanted} there. Add that class in the vocabulary editor."
            word = self.wording.words_of(script, spec).get(group, group)
            return "warning", f'"{word}" in {self.wording.text(script, spec)} never matches, because {reason}'
        return None

    def _synonyms_of(self, script: int) -> dict[int, int]:
        """This method maps each word group that no Said of a room or a region ever sees to the one that replaces it."""
        pairs = self.survey.program.scripts[script].synonyms if self.survey.calls("SetSynonyms") else []
        exported = self.survey.program.exported(script)
        if not pairs or not exported or "number" not in exported.properties:  # SetSynonyms finds a script by that.
            return {}
        return {typed: meant for typed, meant in reversed(pairs) if all(typed != other for _, other in pairs)}

    def _refusal(self, script: int, spec: Spec) -> str:
        tokens = parse_spec(spec.data)
        crash = f'The interpreter crashes on {self.wording.text(script, spec)} with "Bad Said Spec", because'
        if len(tokens) > MAX_TOKENS:
            return f"{crash} it has more than {MAX_TOKENS} words and signs. Split it into two Said calls."
        problem, fix, corrected = explain_spec_error(tokens)
        if corrected and self._can_match(corrected):
            fix += f" Write {self.wording.variant(script, spec, corrected)}."
        return f"{crash} {problem}. {fix}"

    def _can_match(self, tokens: tuple[int, ...]) -> bool:
        """This method says whether a spec of these tokens is valid, and has each word where the grammar allows it.

        A corrected spec is offered to the author only if it passes this test.
        """
        compiled = compile_spec(build_spec(tokens))
        return not compiled.refusal and not self.roles.misplaced(compiled.pattern)

    def _why_misplaced(self, site: Site, spec: Spec, group: int, role: Role) -> str:
        if group == NO_WORD:
            return "!* matches only inside square brackets. Write it as in [/!*]."
        word = f'"{self.wording.words_of(site.script, spec).get(group, group)}"'
        if not any(other.classes for other in self.wording.words if other.group == group):
            wanted = {Role.HEAD: "Imperative Verb", Role.MODIFIER: "Adjective"}.get(role, "Noun")
            return (
                f"{word} has no word class, so the parser refuses every sentence that has it. Give it one, such as "
                f"{wanted}, in the vocabulary editor."
            )
        if not self.roles.classes[group]:
            return (
                f"the vocabulary is out of order, so the parser never finds {word}. Save the vocabulary again with its "
                "words in alphabetical order."
            )
        if role is Role.HEAD:
            return f"{word} stands where the verb belongs, and is not a verb. {self._fix_for_verb(site, spec, word)}"
        return f"{word} follows a slash, and is not a noun. {self._fix_for_noun(site.script, spec, group)}"

    def _fix_for_verb(self, site: Site, spec: Spec, word: str) -> str:
        """This method returns the advice for a spec that has a word in the verb's place which cannot be a verb.

        Inside `(if (Said 'look>') ...)` the slash was forgotten. Elsewhere the word may be meant to stand alone.
        """
        with_slash = (Operator.SLASH, *parse_spec(spec.data))
        make_a_verb = f"To let the player type {word} alone, make it an Imperative Verb in the vocabulary editor."
        if not self._can_match(with_slash):
            return make_a_verb
        corrected = self.wording.variant(site.script, spec, with_slash)
        if site.step and matched_before(site.step):
            return f"Put a slash before it: {corrected}."
        return f"{make_a_verb} To match it as a noun, write {corrected}."

    def _fix_for_noun(self, script: int, spec: Spec, group: int) -> str:
        """This method returns the advice for a spec that has a word in a noun's place which cannot be a noun.

        The parser makes a word such as "up" or "in" a modifier of the verb, so the advice for those differs.
        """
        tokens = parse_spec(spec.data)
        if not self.roles.classes[group] & (vocab.WordClass.ADVERB | vocab.WordClass.PREPOSITION):
            return "Give it the class Noun in the vocabulary editor, or put < before it if it describes another word."
        if tokens[-2:] == (Operator.SLASH, group) and tokens.count(Operator.SLASH) == 1:
            corrected = self.wording.variant(script, spec, (*tokens[:-2], Operator.MODIFIER, group))
            return f"Join it to the verb with <, and write {corrected}."
        return "Leave it out, and write the verb and the nouns in the form 'put/coin/box'."

    # A spec after other specs

    def _problem_in_its_place(self, site: Site, spec: Spec, call: Call, saids: RoutineSaids) -> _Problem | None:
        if saids.may_have_a_fresh_sentence(call):
            return None
        if _needs_another_kind_of_event(call):
            reason = "it is asked only if the event is a click or a key, and not a sentence. Move it out of that test."
            return self._never_true(site, spec, reason)
        matched = matched_before(call)
        if claimer := next(filter(claims, matched), None):
            text = self.wording.text(site.script, claimer)
            return self._never_true(
                site, spec, f"it is asked only after {text} has claimed the sentence. End that spec with >."
            )
        if outer := next((other for other in matched if contradict(spec, other)), None):
            text = self.wording.text(site.script, outer)
            reason = f"it is asked only if {text} has matched, which wants another word. Move it out of that test."
            return self._never_true(site, spec, reason)
        if takers := saids.that_hide(call, [spec, *matched]):
            return self._hidden(site, spec, call, matched, takers)
        return self._noun_that_a_synonym_hides(site, SaidCall(call, spec, tuple(matched)), saids)

    def _noun_that_a_synonym_hides(self, site: Site, said: SaidCall, saids: RoutineSaids) -> _Problem | None:
        """This method finds one choice of noun that goes to another answer, where the source does not show that."""
        for group, earlier in saids.that_hide_a_noun(said):
            ours, theirs = (self.wording.words_of(site.script, one.spec).get(group, "") for one in (said, earlier))
            text, earlier_text = (self.wording.text(site.script, one.spec) for one in (said, earlier))
            is_plain_to_see = ours in earlier_text.lower() or theirs in text.lower()
            answer, earlier_answer = (_summary(_answer_to(site, one.call)) for one in (said, earlier))
            if not is_plain_to_see and not answer <= earlier_answer:
                return "warning", (
                    f'"{ours}" in {text} never matches, because it is a synonym of "{theirs}" in the earlier spec '
                    f"{earlier_text}. Choose the answer that both words should get, and delete the word from the other."
                )
        return None

    def _never_true(self, site: Site, spec: Spec, reason: str, severity: Severity = "warning") -> _Problem:
        return severity, f"{self.wording.text(site.script, spec)} is never true: {reason}"

    def _hidden(self, site: Site, spec: Spec, call: Call, matched: list[Spec], takers: list[SaidCall]) -> _Problem:
        """This method words the finding for a spec whose sentences all go to earlier ones."""
        texts = [self.wording.text(site.script, taker.spec) for taker in takers]
        reason = f"all its sentences go to the earlier {listed('spec', texts, _MOST_LISTED)}"
        reason += self._synonym_hint(site.script, spec, takers[0].spec)
        answer = _answer_to(site, call)
        if _summary(answer) and all(_summary(answer) <= _summary(_answer_to(site, taker.call)) for taker in takers):
            return self._never_true(site, spec, f"{reason}. That gives the same answer, so this can go.", "note")
        if self._is_borrowed_line(site, call, answer):
            return self._never_true(site, spec, f"{reason}. Its answer is used elsewhere, so no text is lost.", "note")
        if any(would_hide(SaidCall(call, spec, tuple(matched)), taker) for taker in takers):
            fix = "Swapping them would only hide the other, so join the two answers or delete one."
        else:
            fix = "To use its answer, move it above that. Otherwise delete it."
        return self._never_true(site, spec, f"{reason}. {fix}")

    def _is_borrowed_line(self, site: Site, call: Call, answer: list[Step]) -> bool:
        """This method says whether all that a Said does is to show a line of text that other code shows too.

        The Said must be the whole condition, and the line must be in another script's text resource.
        """
        match answer:
            case [Call(before=Condition(tested)) as only] if tested is call:
                lines = text_lines(self.survey)
                shown = {(line.resource, line.line) for line in lines if line.site.step is only}
                others = (line for line in lines if line.site.step is not only and line.resource != site.script)
                return any((line.resource, line.line) in shown for line in others)
        return False

    def _synonym_hint(self, script: int, spec: Spec, earlier: Spec) -> str:
        """This method returns a clause for a finding that says which words of two specs are synonyms, or else "".

        Two specs may have different words in the source that are one word to the parser.
        """
        theirs = self.wording.words_of(script, earlier)
        earlier_text = self.wording.text(script, earlier).lower()
        for group, word in self.wording.words_of(script, spec).items():
            if group in theirs and word not in earlier_text:
                return f', because "{word}" is a synonym of "{theirs[group]}"'
        return ""


def _problem_without_spec(call: Call) -> _Problem | None:
    consequence = "The interpreter takes whatever it finds in memory for the spec, and may crash"
    match call.arguments:
        case ():
            return "error", f"Said is given no spec. {consequence}. Give it one, or delete the call."
        case (bytes(text), *_):
            string = quoted(text.decode("cp437"))
            return "error", f"Said is given the string {string}, not a spec. {consequence}. Put it in single quotes."
    return None


def _needs_another_kind_of_event(call: Step) -> bool:
    """This function says whether a step is taken only if an event's type is some other than that of a sentence."""
    for step in call.history():
        match step:
            case Condition(Operation("eq?", Send("type"), int(kind)) | Operation("eq?", int(kind), Send("type")), True):
                return not kind & SPEECH
    return False


def _answer_to(site: Site, said: Step) -> list[Step]:
    """This function returns the steps in the body of the `if` whose condition is a Said, alone or in an `or`."""
    steps = _steps_of(site)
    tests = (step for step in steps if isinstance(step, Condition) and step.value is said)
    if not (test := next(tests, None)) or not isinstance(site.within, Routine):
        return []
    code = site.within.code
    branch = code[test.at]
    while branch.opcode.name == "bt" and branch_target(branch) > branch.end:
        # An `or` jumps to the next of its branches, or else straight past the last one.
        target = branch_target(branch)
        nearby = [other for at, other in code.items() if target in (at, other.end) and other.opcode.name in BRANCHES]
        if not nearby:
            return []
        branch = nearby[-1]
    return [step for step in steps if branch.end <= step.at < branch_target(branch)]


def _summary(answer: list[Step]) -> set[tuple[Value, ...]]:
    """This function sums up what an answer does, so that two answers can be compared."""
    summary = set()
    for step in answer:
        match step:
            case ProcedureCall(_, arguments, script, _, offset):
                summary.add(_comparable(script, offset, *arguments))
            case Send(name, arguments, receiver):
                summary.add(_comparable(name.encode(), receiver, *arguments))
            case KernelCall(name, arguments):
                summary.add(_comparable(name.encode(), *arguments))
            case Store(target, value):
                summary.add(_comparable(target, value))
    return summary


def _comparable(*values: Value) -> tuple[Value, ...]:
    """This function returns the values that can be compared between two pieces of code.

    The results of two calls are never equal, so whatever may hold one is left out.
    """
    return tuple(value for value in values if not isinstance(value, Call | Operation | Either))


def _steps_of(site: Site) -> list[Step]:
    return site.within.steps if isinstance(site.within, Routine) else []
